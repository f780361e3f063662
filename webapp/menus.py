"""What the menus that outlast a redraw must show, so that they agree with the grid."""

from webapp.state import State


def columns_shown(state: State) -> dict[str, str]:
    """The file's column for each role that a swap, or showing another model, has given to another."""
    run, columns = state.run, state.run.cases.origin.columns
    read = {role: name for role, name in columns if role in ("actual", "predicted")}
    shown = dict(read)
    if run.view.model and any(name == run.name for _, name in columns):
        shown["predicted"] = run.name
        if run.view.rival is not None and not run.view.ranked:
            shown["second"] = run.of_model(run.view.rival).name
    if state.swapped and "actual" in shown and "predicted" in shown:
        shown |= {"actual": shown["predicted"], "predicted": shown["actual"]}
    return shown if state.imported and shown != read else {}


def values_shown(state: State) -> dict[str, str]:
    """The value of each menu that acts at once, by its id."""
    view, sets = state.run.view, state.run.cases.sets
    menus = {"size": str(state.draft.size), "group": view.group or "", "shown-model": str(view.model)}
    return menus | ({"shown-label": str(sets.shown)} if sets else {})


def classes_renamed(state: State) -> dict[str, str]:
    """The name in the grid of each of the file's classes that has another there."""
    in_file, shown = state.run.cases.classes, state.run.view.classes or ()
    return {in_file[code]: name for name, codes in shown for code in codes if in_file[code] != name}
