"""Outlook's three formats: a saved item (MSG), a whole mailbox (PST and OST), and `winmail.dat` (TNEF)."""

import io
import logging
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from indexer.extraction import formats
from indexer.extraction.content import UnreadableError
from indexer.extraction.readers.mail import mapi
from indexer.extraction.readers.mail.mapi import OutlookItem, Properties, as_mail
from indexer.extraction.readers.mail.message import read_message
from indexer.extraction.reading import File, FileJob, Findings, Member, Reading

_INTEGER, _TIME, _STRING, _UNICODE, _BINARY = 0x3, 0x40, 0x1E, 0x1F, 0x102
_WANTED_BINARIES = (mapi.RTF_BODY, mapi.HTML_BODY, mapi.ATTACHMENT_DATA)
_TOP_HEADER, _ENCLOSED_HEADER, _OTHER_HEADER = 32, 24, 8
"""The bytes before the properties of an MSG file's storages."""
_FLAGS, _HAS_ATTACHMENTS, _BY_VALUE = 0xE07, 0x10, 1
_ENCLOSED = "__substg1.0_3701000D"


def _is_bytes(id: int, type: int) -> bool:
    return type == _STRING or (type == _BINARY and id in _WANTED_BINARIES)


def read_msg(file: File) -> Reading:
    from oxmsg.storage import Storage

    from indexer.extraction.compound_files import CompoundFile

    with CompoundFile(file.stream) as compound:
        # Any number of streams can claim the same sectors.
        file.job.spend(sum(entry.size for entry in compound.direntries if entry))
        storage = Storage.from_ole(compound)
    return read_message(as_mail(_saved_item(storage, _TOP_HEADER)))


def _saved_item(storage: Any, header: int) -> OutlookItem:
    def attachment(own: Any) -> tuple[Properties, OutlookItem | None]:
        enclosed = (each for each in own.storages if each.name == _ENCLOSED and _is_item(each))
        return _saved_properties(own), next((_saved_item(each, _ENCLOSED_HEADER) for each in enclosed), None)

    recipients = [_saved_properties(each) for each in storage.iter_recipient_storages()]
    attachments = map(attachment, storage.iter_attachment_storages())
    return OutlookItem(_saved_properties(storage, header), recipients, attachments)


def _is_item(storage: Any) -> bool:
    return any(stream.name == "__properties_version1.0" for stream in storage.streams)


def _saved_properties(storage: Any, header: int = _OTHER_HEADER) -> Properties:
    """Strings are taken from their streams, since the library decodes them by too few code pages."""
    from oxmsg.properties import Properties as Saved

    found: dict[int, object] = {
        each.pid: each.value for each in Saved(storage, header) if each.ptyp in (_INTEGER, _TIME)
    }
    for stream in storage.streams:
        if len(tag := stream.name.removeprefix("__substg1.0_")) == 8:
            id, type = int(tag[:4], 16), int(tag[4:], 16)
            if type == _UNICODE:
                found[id] = stream.bytes_.decode("utf-16-le", "replace")
            elif _is_bytes(id, type):
                found[id] = stream.bytes_
    return found


def read_pst(file: File) -> Reading:
    import pypff  # type: ignore[import-not-found]

    store = pypff.file()
    try:
        store.open_file_object(file.stream)
    except OSError as error:
        raise UnreadableError("damaged or incomplete (not an Outlook data file that can be opened)") from error
    yield Findings()
    folders, seen = [store.root_folder], set()
    while folders:
        folder = folders.pop()
        if folder.identifier not in seen:
            seen.add(folder.identifier)
            try:
                folders += reversed(list(folder.sub_folders))
                yield from _stored_mails(folder, file.job)
            except OSError:
                yield Member(f"folder {folder.identifier}", _damaged_folder, 0, format=formats.MBOX)


def _damaged_folder() -> IO[bytes]:
    raise UnreadableError("a folder that cannot be read: repair the file with Outlook's scanpst")


def _stored_mails(folder: Any, job: FileJob) -> Iterator[Member]:
    def opened(place: int) -> IO[bytes]:
        mail = as_mail(_stored_item(folder.get_sub_message(place), job))
        return io.BufferedReader(io.BytesIO(mail))  # Its size is then taken as it is read.

    for place in range(folder.number_of_sub_messages):
        try:
            message = folder.get_sub_message(place)
            ids = [each for each in message.get_record_set(0).entries if each.entry_type == mapi.MESSAGE_ID]
            key = (ids[0].data_as_string or "").strip("<> ") if ids else ""
            key = key or f"{folder.name}/{message.identifier}"
        except OSError:
            key = f"{folder.name}/item {place + 1}"  # Opening it fails too, and lists it.
        yield Member(key, partial(opened, place), 0, format=formats.MAIL)


def _stored_item(message: Any, job: FileJob) -> OutlookItem:
    try:
        recipients = [_stored_properties(each, job) for each in getattr(message.recipients, "record_sets", [])]
    except OSError:
        recipients = []  # The item's own properties name them too.
    return OutlookItem(_stored_properties(message.get_record_set(0), job), recipients, _stored_files(message, job))


def _stored_files(message: Any, job: FileJob) -> Iterator[tuple[Properties, None]]:
    """The library cannot open a mail that is attached to another."""
    try:
        count = message.number_of_attachments
    except OSError:  # It says this of some mails that have none, too.
        flags = _stored_properties(message.get_record_set(0), job).get(_FLAGS)
        count = int(isinstance(flags, int) and bool(flags & _HAS_ATTACHMENTS))
    for place in range(count):
        try:
            attachment = message.get_attachment(place)
            properties = _stored_properties(attachment.get_record_set(0), job)
            if properties.get(mapi.ATTACHMENT_METHOD) == _BY_VALUE and (size := attachment.size):
                job.check_size(size)
                job.spend(size)
                properties[mapi.ATTACHMENT_DATA] = attachment.read_buffer(size)
        except OSError:
            properties = {mapi.ATTACHMENT_METHOD: mapi.ATTACHED_ITEM}
        yield properties, None


def _stored_properties(record: Any, job: FileJob) -> dict[int, object]:
    found: dict[int, object] = {}
    for entry in record.entries:
        id, type = entry.entry_type, entry.value_type
        if type in (_INTEGER, _TIME) and entry.data:
            found[id] = entry.data_as_integer if type == _INTEGER else _time_of(entry)
        elif id != mapi.ATTACHMENT_DATA and (type == _UNICODE or _is_bytes(id, type)) and (data := entry.data):
            job.spend(len(data))
            found[id] = data.decode("utf-16-le", "replace") if type == _UNICODE else data
    return found


def _time_of(entry: Any) -> object:
    try:
        return entry.data_as_datetime
    except (OSError, ValueError, OverflowError):  # "Never" is a year that no calendar has.
        return None


def _stop_past_the_end(record: logging.LogRecord) -> bool:
    """Given a damaged count, the library would warn of each of a billion properties. It takes an error for the end."""
    if str(record.msg).startswith("Skipping property"):
        raise EOFError
    return False


def read_tnef(file: File) -> Reading:
    from tnefparse import TNEF
    from tnefparse.mapi import logger

    logger.addFilter(_stop_past_the_end)
    return read_message(as_mail(_wrapped_item(TNEF(file.stream.read(), do_checksum=False))))


def _wrapped_item(wrapped: Any) -> OutlookItem:
    own = {wrapped.ATTSUBJECT: mapi.SUBJECT, wrapped.ATTDATESENT: mapi.SENT, wrapped.ATTMESSAGECLASS: mapi.CLASS}
    properties = {own[each.name]: each.data for each in wrapped.msgprops if each.name in own}
    properties |= _wrapped_properties(wrapped.mapiprops)
    properties |= {mapi.BODY: wrapped.body, mapi.HTML_BODY: wrapped.htmlbody, mapi.RTF_BODY: wrapped._rtfbody}
    tables = (each.data for each in wrapped.msgprops if each.name == wrapped.ATTRECIPTABLE)
    attachments = [
        (
            {mapi.ATTACHMENT_NAME: each._name, mapi.ATTACHMENT_DATA: each.data} | _wrapped_properties(each.mapi_attrs),
            _wrapped_item(each.embed) if hasattr(each, "embed") else None,
        )
        for each in wrapped.attachments
    ]
    return OutlookItem(properties, [_wrapped_properties(row) for table in tables for row in table], attachments)


def _wrapped_properties(attributes: list[Any]) -> dict[int, object]:
    wanted = (each for each in attributes if each.attr_type != _BINARY or each.name in _WANTED_BINARIES)
    return {each.name: each.data for each in wanted}
