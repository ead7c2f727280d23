"""Excel workbooks, new and old. Each sheet is a page."""

from dataclasses import replace

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from indexer.extraction.content import UnreadableError
from indexer.extraction.packages import Package
from indexer.extraction.readers.office import core_properties
from indexer.extraction.readers.old_office import summary_information
from indexer.extraction.reading import PASSWORD, File, Reading


def read_xlsx(file: File) -> Reading:
    yield replace(core_properties(Package(file)), pages=_sheets(file))


def read_xls(file: File) -> Reading:
    yield replace(summary_information(file), pages=_sheets(file))


def _sheets(file: File) -> list[str]:
    file.stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(file.stream)
    except PasswordError as error:
        raise UnreadableError(PASSWORD) from error
    pages, length = [], 0
    for sheet in workbook.sheets_metadata:
        lines = [sheet.name]
        if sheet.typ == SheetTypeEnum.WorkSheet:
            for row in workbook.get_sheet_by_name(sheet.name).iter_rows():
                if line := "\t".join([_shown(cell) for cell in row if cell != ""]):
                    lines.append(line)
                    length += len(line)
                    file.job.check_length(length)
        pages.append("\n".join(lines))
    return pages


def _shown(cell: object) -> str:
    # Excel keeps every number as a float, and shows fifteen digits of it.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
