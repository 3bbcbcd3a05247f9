"""Pool libraries, each in the stories of support/.../Stories.java, on a new and an old release."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from harness.databases import mongodb, postgresql
from harness.redis import redis, redis_shards
from harness.scenario import Scenario, Server
from harness.web import web_servers

YES = "true"
TIMED = {"max.wait": "600000"}
UNWRAPPED = {"unwrapped": YES}
OPEN_STATEMENT = {"open.statement": YES}


@dataclass(frozen=True)
class Library:
    name: str
    module: str
    main: str
    version_key: str  # in the module's pom
    servers: Sequence[Server] = ()
    settings: Mapping[str, str] = field(default_factory=dict)

    def at(self, version: str, story: str, settings: Mapping[str, str] | None = None, **options: Any) -> Scenario:
        return Scenario(
            f"{self.name}-{version.removesuffix('.RELEASE')}-{story}",
            self.module,
            f"com.example.{self.main}",
            versions={self.version_key: version},
            settings={"story": story, **self.settings, **(settings or {})},
            servers=() if self.module == "jdbc" and story == "stuck-creation" else self.servers,
            **options,
        )

    def basics(self, version: str, settings: Mapping[str, str] | None = None, **options: Any) -> list[Scenario]:
        return [self.at(version, story, settings, **options) for story in ("nested", "leak", "healthy")]


def jdbc(name: str, main: str) -> Library:
    return Library(name, "jdbc", f"billing.{main}", name, [postgresql])


def commons_pool(name: str, main: str, version_key: str, settings: Mapping[str, str]) -> Library:
    return Library(name, "commons-pool", f"mail.{main}", version_key, settings={**UNWRAPPED, **settings})


HIKARI, DRUID, C3P0 = jdbc("hikari", "Hikari"), jdbc("druid", "Druid"), jdbc("c3p0", "C3p0")
DBCP1, DBCP2 = jdbc("dbcp", "Dbcp1"), jdbc("dbcp2", "Dbcp2")
TOMCAT_DBCP, TOMCAT_JDBC = jdbc("tomcat-dbcp", "TomcatDbcp"), jdbc("tomcat-jdbc", "TomcatJdbc")
HTTP4 = Library("httpclient", "http", "catalog.Client4", "httpclient4", [web_servers])
HTTP5 = Library("httpclient", "http", "catalog.Client5", "httpclient5", [web_servers], TIMED)
HTTP5_LAX = replace(HTTP5, name="httpclient-lax", settings={**TIMED, "policy": "LAX"})
MONGO = Library("mongodb", "mongodb", "reviews.Mongo", "mongodb", [mongodb])
LETTUCE = Library("lettuce", "commons-pool", "mail.Lettuce", "lettuce", [redis])
SPRING_LETTUCE = replace(LETTUCE, name="lettuce-spring", main="mail.SpringLettuce")
SHARDED = Library("jedis-sharded", "jedis", "shop.Sharded", "jedis", [redis_shards(2)], UNWRAPPED)
POOL2 = commons_pool("pool", "Pool2", "pool2", {})
KEYED_POOL2 = commons_pool("pool-keyed", "KeyedPool2", "pool2", {})
# commons-pool 1 keeps no list of what it has lent.
POOL1 = commons_pool("pool", "Pool1", "pool", {"unprovable": YES})
KEYED_POOL1 = commons_pool("pool-keyed", "KeyedPool1", "pool", {"unprovable": YES})

BETWEEN_LOANS = commons_pool("pool", "BetweenLoans", "pool2", {})
LIKELY = {"likely": YES}
RECORDS = {**TIMED, "records": YES, "says": r"Borrowed at.*billing\.Database"}


def other_pool(name: str, main: str, version: str, settings: Mapping[str, str]) -> list[Scenario]:
    """One that the catalogue lacks. A pool of the application's own has no version but the JDK's."""
    library = Library(name, "other-pools", f"archive.{main}", name, settings={**LIKELY, **settings})
    return [library.at(version, story) for story in ("nested", "leak", "saturated")]


SCENARIOS = [
    *other_pool("agroal", "Agroal", "2.5", TIMED),
    *other_pool("vibur", "Vibur", "25.0", {}),
    *other_pool("stormpot", "Stormpot", "3.2", {**TIMED, **UNWRAPPED}),
    *other_pool("mybatis", "MyBatis", "3.5.16", TIMED),
    *other_pool("h2", "H2", "2.2.224", TIMED),
    *other_pool("queue-pool", "QueuePool", "17", UNWRAPPED),
    *other_pool("semaphore-pool", "SemaphorePool", "17", UNWRAPPED),
    *(
        scenario
        for library, version in (
            (HIKARI, "7.1.0"),
            (DRUID, "1.2.28"),
            (C3P0, "0.15.1"),
            (TOMCAT_JDBC, "11.0.30"),
            (DBCP2, "2.14.0"),
        )
        for scenario in (
            library.at(version, "stuck-return", TIMED, second_dump=True),
            library.at(version, "listener", live_heap=True),
        )
    ),
    *(
        library.at(version, "refused", {**TIMED, "says": "PSQLException, SQLState 28"})
        for library, version in ((HIKARI, "7.1.0"), (DRUID, "1.2.28"), (C3P0, "0.15.1"))
    ),
    *(
        replace(library, name=f"{library.name}-recording").at(version, "leak", RECORDS)
        for library, version in ((DRUID, "1.2.28"), (C3P0, "0.15.1"), (TOMCAT_JDBC, "11.0.30"))
    ),
    replace(DBCP2, name="dbcp2-reclaiming").at("2.14.0", "nested", {**LIKELY, "reclaims": YES}),
    BETWEEN_LOANS.at("2.13.1", "stuck-destroy", second_dump=True),
    BETWEEN_LOANS.at("2.13.1", "in-flight"),
    BETWEEN_LOANS.at("2.10.0", "refills", {"says": "from 2.10.0 to 2.13.0", "never_says": r"setMaxWait\("}),
    HIKARI.at("7.1.0", "suspended", {"says": "resumePool"}),
    HTTP5.at("5.7", "closed", {"says": "closed", "never_says": "Raise"}),
    HTTP5.at("5.7", "saturated", {"says": "setMaxPerRoute"}),
    *replace(HTTP5, name="httpclient-offlock", settings={**TIMED, "policy": "OFFLOCK"}).basics("5.7"),
    *HIKARI.basics("7.1.0", jdk=25),
    HIKARI.at("7.1.0", "stuck-holders", TIMED, jdk=21, second_dump=True),
    HIKARI.at("7.1.0", "stuck-creation", {**TIMED, "creators": "1"}, second_dump=True),
    HIKARI.at("4.0.3", "leak", {**TIMED, **OPEN_STATEMENT}, jdk=11),
    *HIKARI.basics("2.5.1", TIMED, jdk=8, gc="Parallel", live_heap=True),
    *DRUID.basics("1.2.28", jdk=21),
    DRUID.at("1.2.28", "stuck-holders", jdk=21, second_dump=True),
    DRUID.at("1.2.28", "stuck-creation", {"creators": "1"}, jdk=21, second_dump=True),
    DRUID.at("1.1.23", "leak", OPEN_STATEMENT, jdk=11),
    *DRUID.basics("1.0.31", TIMED, jdk=8, gc="Parallel", live_heap=True),
    *DBCP2.basics("2.14.0", jdk=25),
    DBCP2.at("2.14.0", "stuck-holders", jdk=25, second_dump=True),
    *DBCP2.basics("2.1.1", TIMED, jdk=8),
    *TOMCAT_DBCP.basics("11.0.10"),
    *DBCP1.basics("1.4", jdk=8),
    *DBCP1.basics("1.2.2", TIMED, jdk=8, gc="Parallel", live_heap=True),
    *C3P0.basics("0.15.1", jdk=21),
    C3P0.at("0.15.1", "stuck-holders", jdk=21, second_dump=True),
    C3P0.at("0.9.5.5", "stuck-creation", {"creators": "3"}, jdk=8),
    *C3P0.basics("0.9.5.5", {**TIMED, **OPEN_STATEMENT}, jdk=8),
    *TOMCAT_JDBC.basics("11.0.30", jdk=25),
    TOMCAT_JDBC.at("11.0.30", "stuck-creation", {**TIMED, "openers": "3"}, jdk=25, second_dump=True),
    TOMCAT_JDBC.at("9.0.100", "nested", {"unfair": YES}, jdk=11),
    *TOMCAT_JDBC.basics("7.0.109", TIMED, jdk=8, gc="Parallel", live_heap=True),
    *HTTP4.basics("4.5.14"),
    HTTP4.at("4.5.14", "shared-limit"),
    HTTP4.at("4.5.14", "stuck-holders", second_dump=True),
    *HTTP4.basics("4.3.6", TIMED, jdk=8, gc="Parallel", live_heap=True),
    *HTTP5.basics("5.7", jdk=25),
    HTTP5.at("5.7", "shared-limit", jdk=25),
    HTTP5.at("5.7", "stuck-holders", jdk=25, second_dump=True),
    *HTTP5.basics("5.0.4", jdk=8),
    *HTTP5_LAX.basics("5.7", jdk=21),
    *MONGO.basics("5.17.0", jdk=21),
    MONGO.at("5.17.0", "stuck-holders", TIMED, jdk=21, second_dump=True),
    MONGO.at("5.17.0", "stuck-creation", {**TIMED, "openers": "2"}, jdk=21, second_dump=True),
    MONGO.at("4.6.1", "nested", TIMED),
    MONGO.at("4.6.1", "stuck-creation", {**TIMED, "openers": "2"}, second_dump=True),
    *MONGO.basics("3.12.14", TIMED, jdk=8),
    *LETTUCE.basics("7.9.0.RELEASE", jdk=25),
    *LETTUCE.basics("6.3.2.RELEASE", UNWRAPPED),
    *LETTUCE.basics("5.1.8.RELEASE", jdk=8),
    *SPRING_LETTUCE.basics("6.6.0.RELEASE", jdk=21),
    SHARDED.at("3.10.0", "nested", jdk=11),
    SHARDED.at("2.9.1", "leak", jdk=8),
    *POOL2.basics("2.13.1", jdk=21),
    *POOL2.basics("2.2", TIMED, jdk=8),
    *KEYED_POOL2.basics("2.13.1", jdk=25),
    KEYED_POOL2.at("2.4.2", "shared-limit", jdk=8),
    *POOL1.basics("1.6", jdk=8),
    KEYED_POOL1.at("1.6", "nested", jdk=8),
]
