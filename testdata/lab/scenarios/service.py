"""A Spring Boot service under live load: healthy in several kinds of load, and with faults."""

from dataclasses import replace
from functools import partial

from harness.databases import postgresql
from harness.jvm import Jvm
from harness.redis import freeze, redis
from harness.web import deaf_collector, web_servers
from scenarios.servers import QUICK_START
from under_load.load import request, service_ports
from under_load.scenario import Clients, Fault, ServiceScenario

WORKERS = 20
CONNECTIONS = 10  # HikariCP's default
CARRIERS = 2

STORE = ServiceScenario(
    "",
    "service",
    "com.example.store.Store",
    settings={"workers": str(WORKERS)},
    servers=[postgresql, redis, web_servers, service_ports],
    jvm_options=QUICK_START,
    clients=[Clients(2, "/product", pause=0.4), Clients(2, "/price", pause=0.4)],
)
VIRTUAL = replace(
    STORE,
    jdk=21,
    jvm_options=[
        *QUICK_START,
        "-Dspring.threads.virtual.enabled=true",
        f"-Djdk.virtualThreadScheduler.parallelism={CARRIERS}",
    ],
    virtual_threads=True,
)
EDGE = ServiceScenario(
    "",
    "service-webflux",
    "com.example.edge.Edge",
    jdk=21,
    servers=[web_servers, service_ports],
    jvm_options=QUICK_START,
    actuator=False,
)


def healthy(name: str, service: ServiceScenario, *clients: Clients) -> ServiceScenario:
    return replace(service, name=f"service-healthy-{name}", clients=clients)


def faulty(name: str, service: ServiceScenario, fault: Fault) -> ServiceScenario:
    return replace(service, name=f"service-{name}", fault=fault)


def store_with(**settings: str) -> ServiceScenario:
    return replace(STORE, settings={**STORE.settings, **settings})


def freeze_redis(jvm: Jvm) -> None:
    freeze(int(jvm.settings["redis.port"]))


def terminate(jvm: Jvm) -> None:
    jvm.child.process.terminate()


def every_worker(path: str) -> list[Clients]:
    return [Clients(WORKERS + 4, path, pause=0.5)]


ON_VIRTUAL_THREADS = [
    Clients(12, "/shipping?partner=within/1500"),
    Clients(12, "/sales?millis=600"),
    Clients(1, "/pay?merchant=a&partner=within/100", pause=0.2),
]

HEALTHY = [
    healthy("idle", STORE, Clients(0, "/product"), Clients(0, "/price"), Clients(0, "/invoice")),
    healthy("fast-calls", STORE, *(Clients(4, path, pause=0.2) for path in ("/product", "/price", "/reserve"))),
    healthy("pool-waits", STORE, Clients(CONNECTIONS + 6, "/sales?millis=300")),
    healthy(
        "slow-downstream",
        replace(store_with(rates="within/2000"), jdk=21),
        Clients(12, "/shipping?partner=within/2000"),
    ),
    healthy("all-workers-busy", STORE, Clients(2 * WORKERS, "/shipping?partner=within/1000")),
    healthy("all-workers-on-pool", replace(STORE, jdk=21), Clients(2 * WORKERS, "/sales?millis=400")),
    healthy("cpu-heavy", STORE, Clients(3, "/sitemap?urls=20000", pause=0.1), Clients(2, "/price", pause=0.4)),
    healthy("contended-lock", STORE, Clients(8, "/pay?merchant=a&partner=within/100")),
    healthy(
        "futures",
        replace(STORE, jdk=25),
        Clients(8, "/compare?partner=within/600"),
        Clients(6, "/promotion?percent=5&partner=within/800"),
    ),
    healthy("webflux", EDGE, Clients(8, "/offloaded?partner=within/900"), Clients(8, "/reactive?partner=within/900")),
    healthy("virtual-threads", VIRTUAL, *ON_VIRTUAL_THREADS),
    healthy("virtual-threads-25", replace(VIRTUAL, jdk=25), *ON_VIRTUAL_THREADS),
]

ENDLESS_MATCH = f"/address?street={'a' * 60}!"
SHUT_DOWN = partial(request, path="/actuator/shutdown", method="POST")

FAULTY = [
    faulty(
        "frozen-redis",
        STORE,
        Fault("redis", WORKERS, ["stall"], r"CatalogController\.price", False, freeze_redis, every_worker("/price")),
    ),
    faulty(
        "silent-downstream",
        STORE,
        Fault("partner", WORKERS, ["stall"], r"Partner\.ask", clients=every_worker("/shipping?partner=never")),
    ),
    faulty(
        "blocked-event-loop",
        replace(EDGE, clients=[Clients(4, "/offloaded?partner=within/500")]),
        Fault("partner", 2, ["stall"], r"QuoteController\.taxRate", clients=[Clients(3, "/blocking?partner=never")]),
    ),
    faulty("stuck-scheduler", store_with(rates="never"), Fault("partner", 1, ["stall"], r"Partner\.ask|ExchangeRates")),
    faulty(
        "full-log-queue",
        replace(STORE, servers=[*STORE.servers, deaf_collector]),
        Fault("log", 1, ["stall"], r"CollectorAppender\.append", clients=every_worker("/product")),
    ),
    faulty(
        "regex-spin",
        STORE,
        Fault("match", 1, ["spin"], r"AddressController\.isStreet", clients=[Clients(1, ENDLESS_MATCH)]),
    ),
    faulty(
        "executor-per-request",
        STORE,
        Fault("executor", 100, ["leak"], "pool-", blames=False, clients=[Clients(1, "/thumbnail", pause=0.15)]),
    ),
    faulty(
        "stuck-shutdown-hook",
        store_with(hook="true"),
        Fault("outbox", 2, ["stall"], "OutboxRelay", trigger=terminate),
    ),
    faulty("non-daemon-thread", STORE, Fault("mailer", 1, ["stall"], "daemon|exit", trigger=SHUT_DOWN)),
    faulty(
        "lost-future",
        STORE,
        Fault(
            "join",
            WORKERS,
            ["stall", "inconclusive"],
            r"PromotionController\.promotion",
            blames=False,
            trigger=partial(request, path="/promotion?percent=ten&partner=now"),
            clients=every_worker("/promotion?percent=10&partner=now"),
        ),
    ),
    faulty(
        "nested-transaction",
        STORE,
        Fault(
            "audit", CONNECTIONS, ["starvation", "deadlock"], "placeOrder|AuditService", clients=every_worker("/order")
        ),
    ),
    faulty(
        "row-lock",
        STORE,
        Fault(
            "partner",
            1,
            ["stall"],
            r"Partner\.ask|CheckoutController\.restock",
            trigger=partial(request, path="/restock?partner=never"),
            clients=every_worker("/reserve"),
        ),
    ),
    faulty(
        "pinned-carriers",
        VIRTUAL,
        Fault(
            "partner",
            CARRIERS,
            ["stall", "deadlock", "starvation"],
            "pinn|carrier",
            blames=False,
            clients=[Clients(1, f"/pay?merchant={merchant}&partner=never") for merchant in range(CARRIERS)],
        ),
    ),
]

SCENARIOS = [*HEALTHY, *FAULTY]
