"""vtt walls."""

from argparse import Namespace

from rules.errors import Refusal
from rules.numbers import plural
from rules.sheets.fields import read_number
from ui.cli.campaigns import scene_called
from ui.cli.reply import Reply, warn
from vtt.geometry.grid import Grid, Segment
from vtt.operations.walls import add_traced_walls
from vtt.records.scenes import Scene
from vtt.session.opening import open_to_change
from vtt.sight.openings import find_openings
from vtt.tracing.instructions import Sample, check_has_picture, check_sample
from vtt.tracing.tracer import Tracer


def run_walls(options: Namespace) -> Reply:
    """Trace the walls that look like the samples, and add them as one step."""
    with open_to_change(options.campaign) as campaign:
        scene = scene_called(campaign, options.scene)
        check_has_picture(scene)
        typed = {_read_sample(scene, text): text.strip() for text in options.like}
        tracer = Tracer(scene, campaign.files.read)
        trace = tracer.trace(list(typed), campaign.sight(scene.id).walls.bounding_ends)
        complaints = [
            f"Nothing along {typed[each]} stands out from the floor." for each in trace.fruitless
        ]
        if len(complaints) == len(typed):
            raise Refusal(" ".join([*complaints, "No wall was added."]))
        add_traced_walls(campaign, scene.id, trace.segments)
        leaks = find_openings(campaign.sight(scene.id).walls.bounding_ends, scene.grid.cell)
    for complaint in complaints:
        warn(complaint)
    text = f"Added {plural(len(trace.segments), 'wall')} to {scene.name}."
    if not trace.segments:
        text = f"{scene.name} has those walls already."
    if leaks:
        text += f" Sight leaks through {plural(len(leaks), 'opening')}."
    data = {
        "scene": scene.name,
        "added": len(trace.segments),
        "walls": [{**_ends(scene.grid, each), "kind": "wall"} for each in trace.segments],
        "leaks": [_ends(scene.grid, each) for each in leaks],
        "fruitless": [_ends(scene.grid, (each.start, each.end)) for each in trace.fruitless],
    }
    return Reply(text, data)


def _read_sample(scene: Scene, text: str) -> Sample:
    """Return the sample that `X1,Y1,X2,Y2` in cells names."""
    parts = text.split(",")
    shown = text.strip()[:40]
    if len(parts) != 4:
        raise Refusal(f"--like takes X1,Y1,X2,Y2 in cells, such as 2,3,3.5,3, not “{shown}”.")
    cells = (float(read_number(part, "--like", whole=False)) for part in parts)
    x1, y1, x2, y2 = (each * scene.grid.cell for each in cells)
    sample = Sample((x1, y1), (x2, y2))
    try:
        check_sample(scene, sample)
    except Refusal as refusal:
        raise Refusal(f"--like {shown}: {refusal}") from None
    return sample


def _ends(grid: Grid, segment: Segment) -> dict[str, object]:
    start, end = ([round(value, 4) for value in grid.in_cells(point)] for point in segment)
    return {"from": start, "to": end}
