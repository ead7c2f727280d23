"""The formats that can be read, by name and media type. Importing this loads no parser."""

import shutil
from dataclasses import dataclass
from importlib.util import find_spec

_VERSION = "3"


@dataclass(frozen=True, slots=True, eq=False)
class Format:
    type: str
    media_type: str
    reader: str
    """`module:function` in `indexer.extraction.readers`."""
    streamed: bool = False
    """Read one member at a time, so the limit on a file's size applies to each member instead."""


_OFFICE = "application/vnd.openxmlformats-officedocument."
_OPEN = "application/vnd.oasis.opendocument."

TEXT = Format("text", "text/plain", "plain:read_text")
MARKDOWN = Format("markdown", "text/markdown", "markdown:read_markdown")
CSV = Format("csv", "text/csv", "plain:read_table")
JSON = Format("text", "application/json", "plain:read_json")
RECORDS = Format("text", "application/jsonl", "json_records:read_records", streamed=True)
RECORD = Format("text", "application/json", "json_records:read_record")
HTML = Format("html", "text/html", "webpage:read_html")
XML = Format("xml", "application/xml", "markup:read_xml")
PDF = Format("pdf", "application/pdf", "pdf:read_pdf")
RTF = Format("rtf", "application/rtf", "office.rtf:read_rtf")
DOCX = Format("docx", _OFFICE + "wordprocessingml.document", "office.open_xml:read_docx")
PPTX = Format("pptx", _OFFICE + "presentationml.presentation", "office.open_xml:read_pptx")
XLSX = Format("xlsx", _OFFICE + "spreadsheetml.sheet", "office.open_xml:read_xlsx")
ODT = Format("odt", _OPEN + "text", "office.opendocument:read_opendocument")
ODP = Format("odp", _OPEN + "presentation", "office.opendocument:read_opendocument")
ODS = Format("ods", _OPEN + "spreadsheet", "office.opendocument:read_opendocument")
EPUB = Format("epub", "application/epub+zip", "epub:read_epub")
DOC = Format("doc", "application/msword", "office.binary:read_doc")
PPT = Format("ppt", "application/vnd.ms-powerpoint", "office.binary:read_ppt")
XLS = Format("xls", "application/vnd.ms-excel", "office.binary:read_xls")
WORD_XML, SLIDES_XML = (Format(each.type, XML.media_type, each.reader) for each in (DOCX, PPTX))
PAGES, NUMBERS, KEYNOTE = (
    Format(name, f"application/vnd.apple.{name}", "office.iwork:read_iwork") for name in ("pages", "numbers", "keynote")
)
ONENOTE = Format("onenote", "application/onenote", "office.onenote:read_onenote")
VISIO = Format("vsdx", "application/vnd.ms-visio.drawing", "office.drawings:read_visio")
INDESIGN = Format("idml", "application/vnd.adobe.indesign-idml-package", "office.drawings:read_indesign")
DBASE = Format("dbf", "application/vnd.dbf", "tables:read_dbase")
SAFARI = Format("html", "application/x-webarchive", "web_archives:read_safari")
WARC = Format("archive", "application/warc", "web_archives:read_warc", streamed=True)
APPLE_MAIL = Format("email", "message/x-emlx", "mail.message:read_apple_mail")
TNEF = Format("email", "application/ms-tnef", "mail.outlook:read_tnef")
PST = Format("mailbox", "application/vnd.ms-outlook-pst", "mail.outlook:read_pst", streamed=True)
MAIL = Format("email", "message/rfc822", "mail.message:read_mail")
MSG = Format("email", "application/vnd.ms-outlook", "mail.outlook:read_msg")
MBOX = Format("mailbox", "application/mbox", "mail.mbox:read_mailbox", streamed=True)
ZIP = Format("archive", "application/zip", "archives:read_zip", streamed=True)
TAR = Format("archive", "application/x-tar", "archives:read_tar", streamed=True)
SEVEN_ZIP, RAR, CABINET = (
    Format("archive", f"application/{name}", "archives:read_other", streamed=True)
    for name in ("x-7z-compressed", "vnd.rar", "vnd.ms-cab-compressed")
)
GZIP, BZIP2, XZ, ZSTD = (Format("archive", f"application/{name}", "") for name in ("gzip", "x-bzip2", "x-xz", "zstd"))
PNG, JPEG, TIFF, GIF, BMP, WEBP = (
    Format("image", f"image/{name}", "images:read_image") for name in ("png", "jpeg", "tiff", "gif", "bmp", "webp")
)
HEIC = Format("image", "image/heic", "images:read_heic")
XPS = Format("xps", "application/vnd.ms-xpsdocument", "xps:read_xps")
DJVU = Format("djvu", "image/vnd.djvu", "djvu:read_djvu")
BINARY = Format("other", "application/octet-stream", "")
READ_IN_ORDER = (TAR, MBOX, RECORDS, WARC)
"""Those that can be read straight from a compressed stream."""

SHEET_TYPES = tuple(each.type for each in (CSV, XLSX, XLS, ODS, NUMBERS, DBASE))

_SUFFIXES = {
    TEXT: "txt text",
    MARKDOWN: "md markdown mdown mkd rmd qmd",
    CSV: "csv tsv",
    JSON: "json jsonl ndjson ipynb",
    HTML: "html htm xhtml shtml",
    XML: "xml tei svg rss atom fb2 nxml",
    PDF: "pdf",
    RTF: "rtf",
    DOCX: "docx docm dotx",
    PPTX: "pptx pptm ppsx potx",
    XLSX: "xlsx xlsm xlsb xltx",
    ODT: "odt ott fodt sxw",
    ODP: "odp otp odg fodp fodg sxi sxd",
    ODS: "ods ots fods sxc",
    EPUB: "epub",
    DOC: "doc",
    PPT: "ppt pps",
    XLS: "xls",
    PAGES: "pages",
    NUMBERS: "numbers",
    KEYNOTE: "key",
    ONENOTE: "one",
    VISIO: "vsdx vsdm",
    INDESIGN: "idml",
    DBASE: "dbf",
    SAFARI: "webarchive",
    WARC: "warc",
    APPLE_MAIL: "emlx",
    TNEF: "tnef",
    PST: "pst ost",
    SEVEN_ZIP: "7z",
    RAR: "rar cbr",
    CABINET: "cab onepkg",
    ZSTD: "zst tzst",
    MAIL: "eml mht mhtml",
    MSG: "msg",
    MBOX: "mbox mbx",
    ZIP: "zip",
    TAR: "tar",
    GZIP: "gz tgz",
    BZIP2: "bz2 tbz2",
    XZ: "xz txz",
    PNG: "png",
    JPEG: "jpg jpeg",
    TIFF: "tif tiff",
    GIF: "gif",
    BMP: "bmp",
    WEBP: "webp",
    HEIC: "heic heif",
    XPS: "xps oxps",
    DJVU: "djvu djv",
}
BY_SUFFIX = {suffix: format for format, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
BY_MEDIA_TYPE = {format.media_type: format for format in _SUFFIXES} | {"application/xhtml+xml": HTML, "text/xml": XML}

_WITHOUT_TEXT = {
    "sound": "mp3 m4a m4b aac flac wav ogg oga opus wma aif aiff mid midi",
    "video": "mp4 m4v mkv avi mov wmv webm flv mpg mpeg m2ts 3gp ogv vob",
    "pictures": "ico icns cur avif cr2 cr3 nef arw dng orf raf",
    "programs": "exe dll so dylib o obj lib pyc pyo pyd class jar war wasm apk msi deb rpm whl",
    "fonts": "ttf otf ttc woff woff2 eot",
    "disks": "iso img dmg vmdk vdi qcow2",
    "data": "npy npz pkl pickle h5 hdf5 pt ckpt onnx safetensors gguf",
    "keys": "p12 pfx p7s kdbx jks",
    "leftovers": "swp swo lnk part crdownload",
}
_UNREAD = {
    "a database": "sqlite sqlite3 db mdb accdb parquet",
    "a layered or vector picture": "psd xcf emf wmf cdr dwg",
    "an encrypted file": "gpg pgp age",
    "a WordPerfect or Works file": "wpd wps wks wdb",
    "a Publisher, Visio or Project file": "pub vsd mpp",
    "a page layout": "indd qxp qxd afpub",
    "a Kindle or other e-book": "mobi azw azw3 kfx lit pdb",
    "a PostScript file": "ps eps ai",
    "a help file": "chm hlp",
    "a Hangul or StarOffice file": "hwp sdw sdc sdd",
    "a OneNote notebook's list of sections": "onetoc2",
    "a mailbox of Outlook Express or Notes": "dbx nsf",
}
_UNREAD_KINDS = {suffix: kind for kind, suffixes in _UNREAD.items() for suffix in suffixes.split()}
"""Documents that no reader takes. They are listed as failures, and so are found by their names."""
_PASSED_OVER = frozenset(" ".join(_WITHOUT_TEXT.values()).split())


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def uncompressed_name(name: str) -> str:
    return name.rpartition(".")[0] if suffix_of(name) in ("gz", "bz2", "xz", "zst") else name


def unread_reason(name: str) -> str:
    """Why a binary file of no known signature has no text."""
    suffix = suffix_of(name)
    if suffix in _UNREAD_KINDS:
        return f"{_UNREAD_KINDS[suffix]}, which SKMT does not read"
    if suffix in BY_SUFFIX and BY_SUFFIX[suffix].type != "text":
        return f"damaged, or not the {suffix.upper()} file that its name promises"
    return "binary data in no format that SKMT reads"


def is_supported(name: str) -> bool:
    """False for a name that promises no text. Any other file is opened and judged by its content."""
    return suffix_of(name) not in _PASSED_OVER


def extractor_version() -> str:
    """Changes whenever the same file may give other content."""
    return _VERSION


def installed_programs() -> str:
    libraries = ("pillow_heif", "numbers_parser", "office_oxide", "onnxruntime")
    return " ".join([*filter(shutil.which, ("tesseract", "djvused")), *filter(find_spec, libraries)])


def holds_records(name: str) -> bool:
    """Whether each line of the file is a document, when the file is given directly as a source."""
    return suffix_of(uncompressed_name(name)) in ("jsonl", "ndjson")
