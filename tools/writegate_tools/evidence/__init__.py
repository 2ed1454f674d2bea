"""A source as records and tables, with offsets into the text that was registered."""

from writegate_tools.evidence.document import Document, read_document
from writegate_tools.evidence.records import Field, Record
from writegate_tools.evidence.source import Evidence, Source
from writegate_tools.evidence.tables import Table

__all__ = ["Document", "Evidence", "Field", "Record", "Source", "Table", "read_document"]
