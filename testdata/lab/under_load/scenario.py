"""What a service scenario adds to a scenario: its clients, and perhaps a fault."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.jvm import Jvm
from harness.scenario import Scenario


@dataclass(frozen=True)
class Clients:
    """Each client asks for the path, waits for the answer, pauses and asks again."""

    count: int
    path: str
    pause: float = 0  # seconds, on average


@dataclass(frozen=True)
class Fault:
    work: str  # what the service's journal shows as begun and never ended
    count: int  # how many such entries there are once the fault has set in
    verdicts: Sequence[str]  # the series must get one of these
    names: str  # a pattern that the diagnosis must contain
    blames: bool = True  # the culprits must be among the threads of those entries
    trigger: Callable[[Jvm], object] | None = None
    clients: Sequence[Clients] = ()  # they start after the trigger


@dataclass(frozen=True)
class ServiceScenario(Scenario):
    clients: Sequence[Clients] = ()
    fault: Fault | None = None
    actuator: bool = True  # whether the service has /actuator/threaddump
