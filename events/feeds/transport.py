"""Adapters for requests that obey a deadline."""

import socket
import threading
from contextlib import suppress
from typing import Any

from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter_adapter import IPFilterAdapter


class Deadline:
    """Cuts connections when time is up. Read timeouts never fire on a server that trickles."""

    def __init__(self, seconds: float) -> None:
        self.passed = False
        self.sockets: list[socket.socket] = []
        self.timer = threading.Timer(seconds, self._cut)
        self.timer.daemon = True
        self.timer.start()

    def watch(self, connection: socket.socket) -> socket.socket:
        self.sockets.append(connection.dup())  # TLS takes the original's descriptor away
        if self.passed:
            self._cut()
        return connection

    def close(self) -> None:
        self.timer.cancel()
        self.timer.join()
        for connection in self.sockets:
            connection.close()

    def _cut(self) -> None:
        self.passed = True
        for connection in self.sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class TimedAdapter(HTTPAdapter):
    deadline: Deadline

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        watch = self.deadline.watch

        class Watched(pool.ConnectionCls):
            def _new_conn(self) -> socket.socket:
                return watch(super()._new_conn())

        pool.ConnectionCls = Watched
        return pool


class PublicAdapter(TimedAdapter, IPFilterAdapter):
    """Connects to the very IP address that was checked, which also stops DNS rebinding."""
