// Shows the server's partials. Most keys change figures and leave the markup around them as it was, so those
// are written straight into their nodes, in a fraction of the time that parsing and morphing take.
import { afterPaint, byId } from "./dom.js";

const MORPHED = /<hx-partial id="([\w-]+)" hx-swap="innerMorph">(.*?)<\/hx-partial>/gs;
// Splitting at this leaves markup at the even places, and attribute values and text at the odd ones.
const VALUE = /(="[^"]*"|>[^<]+)/;
const CAN_WAIT = "tr, .computed > .card, .computed";
// By id: the split HTML that an element shows and, once they have been looked up, the nodes of its values.
const shown = new Map();
const decoder = document.createElement("template");
// The values that are yet to be written, by node.
const unwritten = new Map();

function valueOf(piece) {
  const escaped = piece[0] === ">" ? piece.slice(1) : piece.slice(2, -1);
  if (!escaped.includes("&")) return escaped;
  decoder.innerHTML = escaped;
  return decoder.content.textContent;
}

/** The text or attribute node of each value, by its place, or null unless every one holds that value now. */
function nodesOf(element, pieces) {
  const walker = document.createTreeWalker(element);
  const nodes = [];
  for (let i = 1; i < pieces.length; i += 2) {
    const markup = pieces[i - 1];
    markup.match(/<\w/g)?.forEach(() => walker.nextNode());
    nodes[i] = pieces[i][0] === ">" ? walker.nextNode() : walker.currentNode.getAttributeNode?.(markup.split(/\s/).pop());
    if (nodes[i]?.nodeValue !== valueOf(pieces[i])) return null;
  }
  return nodes;
}

const sameMarkup = (first, second) =>
  first.length === second.length && first.every((piece, i) => (i % 2 ? piece[0] === second[i][0] : piece === second[i]));

/** Queues the values that differ from those shown. False means that more differs, and the element must be morphed. */
function patch(id, html) {
  const [old, pieces] = [shown.get(id), `>${html}`.split(VALUE)];
  const nodes = old && sameMarkup(old.pieces, pieces) ? (old.nodes ?? nodesOf(byId(id), old.pieces)) : null;
  shown.set(id, { pieces, nodes });
  nodes?.forEach((node, i) => {
    if (pieces[i] !== old.pieces[i]) unwritten.set(node, valueOf(pieces[i]));
  });
  return nodes !== null;
}

function write(nodes = [...unwritten.keys()]) {
  for (const node of nodes) {
    node.nodeValue = unwritten.get(node);
    unwritten.delete(node);
  }
}

const inSight = ({ top, bottom }) => bottom >= 0 && top <= innerHeight;

function writeThoseInSight() {
  const blocks = Map.groupBy(unwritten.keys(), (node) => (node.parentElement ?? node.ownerElement).closest(CAN_WAIT));
  const now = [...blocks].filter(([block]) => !block || inSight(block.getBoundingClientRect()));
  write(now.flatMap(([, nodes]) => nodes));
  afterPaint(() => write());
}

/** Patches what it can, and returns the partials that are left for htmx. In a `hurry`, values out of sight wait a frame. */
export function patchPartials(text, hurry = false) {
  write();
  const rest = text.replace(MORPHED, (partial, id, html) => (patch(id, html) ? "" : partial)).trim();
  if (hurry) writeThoseInSight();
  else write();
  return rest;
}

export async function applyPartials(text) {
  const rest = patchPartials(text);
  if (rest) await htmx.swap({ text: rest, sourceElement: document.body, target: document.body, swap: "none" });
}

export function empty(element) {
  shown.delete(element.id);
  element.replaceChildren();
}
