"""Connections for requests that pass the address guard, and that can be cut off from another thread."""

import contextlib
import socket
import threading
import time
from contextvars import ContextVar
from typing import Any, Self

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPResponse, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from indexer.web.fetching import guard
from indexer.web.fetching.guard import Zone

_SLOWEST_BYTES_A_SECOND = 16 * 1024


class Exchange:
    """One request and its answer, with a deadline that only a fair flow of data puts off.

    A socket's own time-out is not enough: a host can send a byte now and then for ever.
    """

    def __init__(self, reach: Zone, timeout: float) -> None:
        self.reach = reach
        self.timeout = timeout
        self.zone = Zone.PUBLIC
        """Of the address that answered."""
        self.cut_off = False
        self._deadline = time.monotonic() + timeout
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        _exchange.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        with self._lock:
            if self._socket:
                self._socket.close()

    def watch(self, descriptor: int, zone: Zone) -> None:
        self.zone = zone
        self._deadline = time.monotonic() + self.timeout
        # A duplicate stays valid whatever TLS and http.client do with their own socket objects.
        self._socket = socket.socket(fileno=socket.dup(descriptor))
        threading.Thread(target=self._enforce_deadline, daemon=True).start()

    def received(self, size: int) -> None:
        self._deadline += size / _SLOWEST_BYTES_A_SECOND

    def cut(self) -> None:
        self.cut_off = True
        with self._lock, contextlib.suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)

    def _enforce_deadline(self) -> None:
        while not self.cut_off and (left := self._deadline - time.monotonic()) > 0:
            if self._ended.wait(left):
                return
        self.cut()


_exchange: ContextVar[Exchange] = ContextVar("exchange")


class _GuardedConnection(HTTPConnection):
    _zone = Zone.PUBLIC

    def _new_conn(self) -> socket.socket:
        if self.proxy:
            return super()._new_conn()
        exchange = _exchange.get()
        connected, self._zone = guard.connect(self.host, self.port, exchange.reach, exchange.timeout)
        connected.settimeout(exchange.timeout)
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connected

    def getresponse(self) -> HTTPResponse:  # type: ignore[override]
        _exchange.get().watch(self.sock.fileno(), self._zone)
        return super().getresponse()


class _SecureConnection(_GuardedConnection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _GuardedConnection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


_POOLS = {"http": _Pool, "https": _SecurePool}


class GuardedAdapter(HTTPAdapter):
    """Use it inside an `Exchange`, and for one reach only, since it keeps connections open for later requests."""

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        self.poolmanager.pool_classes_by_scheme = _POOLS

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        manager.pool_classes_by_scheme = _POOLS
        return manager
