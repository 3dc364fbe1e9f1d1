"""Starting or joining a cluster."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from unriddle.errors import InputError
from unriddle.games.game import Game
from unriddle.games.stored.stored_game import require_carried
from unriddle.search.memory import share
from unriddle.search.options import Resources

if TYPE_CHECKING:
    from unriddle.engine.cluster.link import Link

_CONNECT_SECONDS = 5
_INSTALL = "Install it with: pip install 'unriddle[cluster]'"
# Dask always opens ports for HTTP, and asks for no credentials there. With no routes they serve nothing.
_NO_PAGES: dict[str, list[str]] = {"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}


@contextmanager
def connected(game: Game, resources: Resources) -> Iterator["Link"]:
    try:
        import distributed
    except ImportError:
        raise InputError(f"A cluster needs Dask. {_INSTALL}") from None
    from unriddle.engine.cluster.link import Link

    address = str(resources.cluster)
    if game.provenance.identity is None:
        raise InputError("A game of your own class cannot be sent to a cluster. Build it with `game_from`.")
    require_carried(game, "A cluster")
    with ExitStack() as stack:
        target = stack.enter_context(local_cluster(resources.thread_count)) if address.lower() == "local" else address
        try:
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise InputError(
                f"No Dask scheduler answers at {address[:80]!r}. Give its address, such as tcp://host:8786, or local."
            ) from None
        # Dask logs a traceback when it cannot reconnect. The link reports that failure in one line.
        log = logging.getLogger("distributed.client")
        log.addFilter(_has_no_traceback)
        stack.callback(log.removeFilter, _has_no_traceback)
        stack.callback(_close, client)
        link = Link(client, address)
        link.workers()  # refuses other code before any work is done
        yield link


@contextmanager
def local_cluster(workers: int) -> Iterator[Any]:
    """Dask runs what it is sent, so each connection must show a certificate that only these processes hold."""
    import dask
    import distributed

    try:
        credentials = distributed.Security.temporary()
    except ImportError:
        raise InputError(f"A local cluster needs the package cryptography. {_INSTALL}") from None
    with dask.config.set(_NO_PAGES), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # Without a host and processes, Dask probes an outside address to find its own.
        local = distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            processes=True,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            security=credentials,
            memory_limit=0,
            # A terminal sends Ctrl-C to the workers too, and they are needed until the result is saved.
            preload=["import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"],
            local_directory=folder,
            silence_logs=logging.CRITICAL,
        )
        try:
            yield local
        finally:
            _close(local)


def worker_memory(resources: Resources) -> int | None:
    """Local workers share the memory of this machine with each other and with this process."""
    is_local = str(resources.cluster).lower() == "local"
    return share(resources.memory, resources.thread_count + 1) if is_local else resources.memory


def _has_no_traceback(record: logging.LogRecord) -> bool:
    return not record.exc_info


def _close(client_or_cluster: Any) -> None:
    """An error here would replace the search's result, or the error that carries its best tree."""
    with suppress(Exception):
        client_or_cluster.close()
