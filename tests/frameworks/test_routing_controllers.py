API = """
    #- src/server.ts
    import { createExpressServer } from "routing-controllers";
    function mayEnter() {}
    createExpressServer({ routePrefix: "/api", authorizationChecker: mayEnter });
    #- src/log.ts
    import { Middleware } from "routing-controllers";
    @Middleware({ type: "before" })
    export class Log { use() {} }
    #- src/users.ts
    import { Authorized, Delete, Get, JsonController, UseBefore } from "routing-controllers";
    function cache() {}
    @JsonController("/users")
    export class Users {
      @Get("/:id") @UseBefore(cache) one() {}
      @Delete("/:id") @Authorized() remove() {}
    }
    #- src/other.ts
    import { Controller, Get } from "elsewhere";
    @Controller("/other")
    export class Other { @Get() all() {} }
"""


def test_routes_lie_behind_the_servers_prefix(check_entries):
    check_entries(API, "GET /api/users/{id} -> Users.one\nDELETE /api/users/{id} -> Users.remove")


def test_middleware_and_checkers_run_where_they_are_asked_for(check_edges):
    everywhere = "Users.one>Log.use Users.remove>Log.use"
    check_edges(API, "hook", f"{everywhere} Users.one>cache Users.remove>mayEnter")
