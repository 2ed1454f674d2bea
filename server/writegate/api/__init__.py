"""The Python API. Programs import these names from `writegate`."""

from writegate.api.asynchronous import AsyncWritegate as AsyncWritegate
from writegate.api.blocking import Writegate as Writegate
from writegate_tools.draft.tags import Tag as Tag
from writegate_tools.draft.tags import find_tags as find_tags
from writegate_tools.draft.tags import without_tags
from writegate_tools.errors import InvalidInput as InvalidInput
from writegate_tools.errors import LedgerError as LedgerError
from writegate_tools.errors import WritegateError as WritegateError
from writegate_tools.lineage import Attribution as Attribution
from writegate_tools.lineage import AttributionPath as AttributionPath
from writegate_tools.lineage import Edge as Edge
from writegate_tools.lineage import Graph as Graph
from writegate_tools.lineage import Impact as Impact
from writegate_tools.lineage import Node as Node
from writegate_tools.lineage import NodeKind as NodeKind
from writegate_tools.lineage import attribution as attribution
from writegate_tools.lineage import attributions as attributions
from writegate_tools.lineage import open_in_browser as open_in_browser
from writegate_tools.lineage import render
from writegate_tools.results import Citation as Citation
from writegate_tools.results import Registration as Registration
from writegate_tools.results import Verification as Verification


def export(graph: Graph, format: str) -> str:
    """As `mermaid`, `dot`, `json`, `html` or `text`."""
    return render(graph, format)


def strip_tags(text: str) -> str:
    return without_tags(text, find_tags(text))
