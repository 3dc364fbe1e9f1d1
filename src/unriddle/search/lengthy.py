"""What a long search needs around it: a result after Ctrl-C, a checkpoint, a cluster."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from unriddle import clock
from unriddle.clock import Deadline
from unriddle.files import FilePath
from unriddle.search.anytime import Anytime
from unriddle.search.request import Request
from unriddle.search.solution import Interrupted, Solution


def solve_at_length(request: Request, deadline: Deadline, checkpoint: FilePath | None, cluster: str | None) -> Solution:
    search, options = Anytime(request), request.options
    with ExitStack() as stack:
        if checkpoint is not None:
            from unriddle.search.checkpoint import keeping

            stack.enter_context(keeping(checkpoint, request, search.best))
        if cluster is not None:
            from unriddle.search.cluster.connection import connected

            stack.enter_context(connected(cluster, request))
        with salvaging(lambda: request.has_solver or search.best.paths is not None, search.wrap_up):
            if options.method == "two-phase" and options.time_limit is None:
                return request.confirm(request.campaign(deadline).two_phase())
            return search.run(deadline)


@contextmanager
def salvaging(is_worthwhile: Callable[[], bool], salvage: Callable[[], Solution | None]) -> Iterator[None]:
    """Turn Ctrl-C into `Interrupted`, with a solution."""
    clock.salvages.append(is_worthwhile)
    try:
        yield
    except KeyboardInterrupt:
        if is_worthwhile():
            logging.getLogger("unriddle").info("Finishing the best strategy so far. Ctrl-C again ends at once.")
            if solution := salvage():
                raise Interrupted(solution) from None
        raise
    finally:
        clock.salvages.remove(is_worthwhile)
