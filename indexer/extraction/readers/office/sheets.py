"""The other spellings of a workbook's numbers and dates, so that each is found as it is shown and by its value."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

import msgspec

from indexer.extraction.readers.office.cell_formats import shown_date, shown_number


class _WorkbookNode(msgspec.Struct, gc=False):
    """Any part of office-oxide's description of a workbook: a sheet, a table, a row, a cell or its text."""

    sections: list["_WorkbookNode"] = []
    elements: list["_WorkbookNode"] = []
    rows: list["_WorkbookNode"] = []
    cells: list["_WorkbookNode"] = []
    content: list["_WorkbookNode"] = []
    text: str = ""
    data_type: str | None = None
    raw_number: float | None = None
    number_format: str | None = None


def other_spellings(description: str) -> str:
    sheets = msgspec.json.decode(description, type=_WorkbookNode).sections
    cells = (cell for sheet in sheets for table in sheet.elements for row in table.rows for cell in row.cells)
    return "\n".join(dict.fromkeys(spelling for cell in cells for spelling in _spellings(cell)))


def _spellings(cell: _WorkbookNode) -> Iterator[str]:
    if cell.raw_number is None or not cell.number_format:
        return
    text = "".join(run.text for paragraph in cell.content for run in paragraph.content)
    spellings = []
    if cell.data_type == "date":
        with suppress(ValueError):
            # A time of day comes as a fraction of the day.
            if 0 <= cell.raw_number < 1:
                moment = datetime.min + timedelta(seconds=round(cell.raw_number * 86400))
            else:
                moment = datetime.fromisoformat(text)
            spellings = [shown_date(moment, cell.number_format)]
    else:
        spellings = [shown_number(cell.raw_number, cell.number_format), f"{abs(cell.raw_number):.15g}"]
    yield from (each for each in spellings if each and each != text.lstrip("-"))
