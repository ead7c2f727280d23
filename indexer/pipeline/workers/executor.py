"""What the pipeline needs from whatever runs its tasks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

TASKS_A_WORKER = 3
"""How many are submitted and not finished, at most. Most send one part, and then `Finished`."""


class Task(Protocol):
    def run(self) -> Iterator[Any]:
        """Called in a worker process. Each part goes back at once, so a long task needs little memory."""
        ...


WarmUp = Callable[[], object]


@runtime_checkable
class Warming(Protocol):
    """A task that knows what its like will need."""

    def warm_up(self) -> WarmUp | None:
        """What loads that for all workers at once. It must leave no thread and no open database."""


@dataclass(frozen=True, slots=True)
class Finished:
    pass


@dataclass(frozen=True, slots=True)
class Lost:
    """The task ended early: its worker died, or it raised."""

    reason: str
    certain: bool
    """False if the task may not be to blame, and deserves another try."""


class Outcome(NamedTuple):
    task: Task
    value: Any
    """A part, and last of all `Finished` or `Lost`."""


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, task: Task) -> None: ...

    def next_outcome(self, seconds: float) -> Outcome | None:
        """Wait that long, at most, for news of any task."""

    def close(self) -> None:
        """Stop at once, abandoning any tasks."""
