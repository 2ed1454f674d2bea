"""Where a sentence came from: reports, the graph, attribution, impact and exports."""

from writegate_tools.ledger.retractions import Retraction, retract, retractions
from writegate_tools.lineage.builder import graph_of_decision, graph_of_task
from writegate_tools.lineage.exports import open_in_browser, render, view_script
from writegate_tools.lineage.graph import Edge, Graph, Node, NodeKind
from writegate_tools.lineage.impacts import Impact, Reliance, impact
from writegate_tools.lineage.paths import Attribution, AttributionPath, attribution, attributions
from writegate_tools.lineage.recording import Run
from writegate_tools.lineage.replaying import Change, Replay, replay

__all__ = [
    "Attribution",
    "AttributionPath",
    "Change",
    "Edge",
    "Graph",
    "Impact",
    "Node",
    "NodeKind",
    "Reliance",
    "Replay",
    "Retraction",
    "Run",
    "attribution",
    "attributions",
    "graph_of_decision",
    "graph_of_task",
    "impact",
    "open_in_browser",
    "render",
    "replay",
    "retract",
    "retractions",
    "view_script",
]
