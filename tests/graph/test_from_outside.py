"""What the manual offers to other LangGraph programs: the graph itself, and the align tool."""

import uuid

from support.synthetic import first_cut, synthetic_material

from beat_trailer.agents.aligner import align_tool
from beat_trailer.graph.studio import graph
from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.operations.apply import apply


def test_langgraph_studio_gets_a_trailer_from_plain_input(sample_film, sample_track, cache):
    brief, thread = {"film": str(sample_film), "music": str(sample_track)}, str(uuid.uuid4())
    job = {"brief": brief, "instruction": "make it 20 seconds"}
    state = graph.invoke({"job": job}, {"configurable": {"thread_id": thread}})
    assert state["rounds"][-1].cut.frames == 20 * 24
    assert (cache.root / "studio" / thread / "round-1.mp4").stat().st_size


def test_the_align_tool_fills_a_gap_and_touches_nothing_else(cache):
    material = synthetic_material(cache)
    cut = first_cut(material, length_s=30)
    holed = apply(cut, [ops.Remove(id=cut.clips[-3].id)], material)
    filled = align_tool(material).invoke({"cut": holed.model_dump()})
    assert holed.gaps and not filled.gaps
    assert [clip for clip in filled.clips if clip in holed.clips] == holed.clips
    assert sum(clip.frames for clip in filled.clips) == sum(clip.frames for clip in cut.clips)
