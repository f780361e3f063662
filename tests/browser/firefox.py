"""A stock Firefox, which Playwright cannot drive, through the WebDriver BiDi that it has built in."""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

TAB, CONTROL, ESCAPE = "\ue004", "\ue009", "\ue00c"
PATIENCE = 60


@contextmanager
def firefox(program, profile):
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
            process.communicate()


class Tab:
    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.do("browsingContext.setViewport", viewport={"width": 1366, "height": 768})

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE))).get("id") != number:
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def do(self, method, **params):
        return self.send(method, context=self.context, **params)

    def evaluate(self, expression):
        done = self.send("script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"]

    def element(self, selector):
        return {"sharedId": self.evaluate(f"document.querySelector({json.dumps(selector)})")["sharedId"]}

    def expect(self, expression, part):
        """Waits until the expression's text holds `part`."""
        deadline = time.monotonic() + PATIENCE
        while part not in (text := self.evaluate(f"String({expression})")["value"]):
            assert time.monotonic() < deadline, f"{part!r} is not in {text!r}"
            time.sleep(0.05)

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{ block: 'nearest' }})")
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": self.element(selector)}}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.do("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def type(self, keys, holding=""):
        steps = [("keyDown", key) for key in holding]
        steps += [(kind, key) for key in keys for kind in ("keyDown", "keyUp")] + [("keyUp", key) for key in holding]
        actions = [{"type": kind, "value": key} for kind, key in steps]
        self.do("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])
