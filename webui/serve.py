"""`skmt serve`: the web application and the daemon in one command."""

import gc
import ipaddress
import logging
import os
import signal
import socket
import sqlite3
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import quote, urlsplit

import click

from ontology.errors import SkmtError
from skmt.catalog.disk import DISK_FULL_WARNING, is_for_lack_of_room
from skmt.collection.collection import Collection
from skmt.commands.options import engine_option, pin_engine
from skmt.settings import ServerSettings
from webui import UPLOAD_BYTES

_THREADS = 8


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("--host", help="The address to listen on. Default: 127.0.0.1, this machine only.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8765, or a free port if that is taken.")
@engine_option
@click.option("--no-browser", is_flag=True, help="Do not open the page in a browser.")
@click.pass_obj
def serve(
    home: Path, sources: tuple[str, ...], host: str | None, port: int | None, engine: str | None, no_browser: bool
) -> None:
    """Serve the search page, and keep the sources indexed meanwhile.

    A SOURCE is a folder, a file or a web address to add.
    """
    from waitress import create_server

    from indexer.daemon.background import background_daemon
    from webui.addresses import outward_host, with_port
    from webui.app import create_app

    collection = Collection(home)
    settings = collection.settings.server
    host = host or settings.host
    listener = _listen(host, port, settings)
    try:
        _queue_work(collection, sources, engine)
    except sqlite3.OperationalError as error:
        if not is_for_lack_of_room(error, home):
            raise
        click.echo(f"Warning: {DISK_FULL_WARNING} No source or engine was added.", err=True)
    app = create_app(collection, host)
    # Waitress warns whenever a request has to wait for a thread, which under load is normal.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=UPLOAD_BYTES,
        url_prefix=urlsplit(settings.public_url).path.rstrip("/"),
        ident="SKMT",
    )
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # On first use this compiles the ontology, with a progress bar here and not a page that hangs.
    collection.ontology  # noqa: B018
    # A full collection would walk every imported object, in the middle of some request.
    gc.freeze()
    collection.catalog.release()
    with background_daemon(home):
        root = settings.public_url.rstrip("/") or f"http://{with_port(*_own_address(listener))}"
        tokens = app.extensions["tokens"]
        click.echo(f"SKMT is at {root}/?token={quote(tokens.owner, safe='')}")
        if not settings.public_url and (outward := outward_host(host)):
            click.echo(f"Other machines reach it at http://{with_port(outward, listener.getsockname()[1])}/")
        click.echo("Press Ctrl-C to stop.")
        if not no_browser:
            threading.Thread(target=_open_in_browser, args=(f"{root}/?token={tokens.ticket()}",), daemon=True).start()
        server.run()


def _queue_work(collection: Collection, sources: tuple[str, ...], engine: str | None) -> None:
    catalog = collection.catalog
    with catalog.transaction():
        pin_engine(collection, engine)
        if engine:
            catalog.jobs.queue("update")
        for location in sources:
            catalog.jobs.queue_scan(catalog.sources.add(location).id)


def _listen(host: str, port: int | None, settings: ServerSettings) -> socket.socket:
    """A port that the user chose must be had. The default one gives way to any free port."""
    wanted = settings.port if port is None else port
    chosen = port is not None or wanted != ServerSettings().port or bool(settings.public_url)
    try:
        return socket.create_server((host, wanted), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if not chosen:
            return _listen(host, 0, settings)
        raise SkmtError(f"Cannot listen on {host}, port {wanted}: {error}. Choose another --host or --port.") from error


def _own_address(listener: socket.socket) -> tuple[str, int]:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        address = ipaddress.ip_address("::1" if address.version == 6 else "127.0.0.1")
    return str(address), port


def _open_in_browser(link: str) -> None:
    # Without a screen, Python would start a text browser in the server's own terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        webbrowser.open(link)
