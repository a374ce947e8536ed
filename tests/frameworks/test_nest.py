APP = """
    #- src/main.ts
    import { NestFactory } from "@nestjs/core";
    async function start() {
      const app = await NestFactory.create(AppModule);
      app.setGlobalPrefix("api", { exclude: ["health"] });
      app.enableVersioning({ type: VersioningType.URI });
    }
    #- src/hooks.ts
    import { Strategy } from "passport-jwt";
    export class Auth { use() {} }
    export class Admin { canActivate() {} }
    export class Timing { intercept() {} }
    export class Trim { transform() {} }
    export class Jwt extends PassportStrategy(Strategy) { validate() {} }
    export class Refresh extends PassportStrategy(Strategy, "refresh") { validate() {} }
    export const OnlyAdmins = (): MethodDecorator => applyDecorators(UseGuards(Admin));
    #- src/cats.ts
    import { IsString } from "class-validator";
    import { OnlyAdmins, Trim } from "./hooks";
    export class NewCat {
      @IsString() name: string;
      @ApiProperty() note: string;
    }
    @Controller({ path: "cats", version: "2" })
    export class Cats {
      @Get(":id")
      @UseGuards(AuthGuard("jwt"))
      one() {}
      @Post()
      @OnlyAdmins()
      add(@Body(Trim) cat: NewCat) {}
    }
    @Controller()
    export class Health {
      @Get("health")
      check() {}
    }
    @Controller("users")
    export class Users {
      @Get()
      all() {}
    }
    #- src/app.module.ts
    import { Users } from "./cats";
    import { Auth, Timing } from "./hooks";
    @Module({ controllers: [Users] })
    class AdminModule {}
    @Module({
      imports: [RouterModule.register([{ path: "admin", module: AdminModule }])],
      providers: [{ provide: APP_INTERCEPTOR, useClass: Timing }],
    })
    export class AppModule {
      configure(consumer) {
        consumer.apply(Auth).forRoutes({ path: "cats", method: RequestMethod.POST }, Users);
      }
    }
"""


def test_routes_have_prefix_version_and_module_path(check_entries):
    check_entries(
        APP,
        """
        GET /api/v2/cats/{id} -> Cats.one
        POST /api/v2/cats -> Cats.add
        GET /health -> Health.check
        GET /api/admin/users -> Users.all
        """,
    )


def test_hooks_run_only_where_they_are_attached(check_edges):
    check_edges(
        APP,
        "hook",
        """
        Cats.one>Timing.intercept Cats.one>Jwt.validate
        Cats.add>Timing.intercept Cats.add>Auth.use Cats.add>Admin.canActivate
        Cats.add>Trim.transform
        Health.check>Timing.intercept
        Users.all>Timing.intercept Users.all>Auth.use
        """,
    )


def test_a_dto_brings_its_validated_fields(check_edges):
    check_edges(APP, "schema", "Cats.add>NewCat.name")


def test_providers_wire_classes_and_tokens(check_edges):
    check_edges(
        """
        #- src/stores.ts
        export abstract class Store { abstract put(): void; }
        export class Disk extends Store { put() {} }
        export class Memory extends Store { put() {} }
        export const CACHE = Symbol();
        #- src/app.module.ts
        import { Inject, Module } from "@nestjs/common";
        import { CACHE, Disk, Memory, Store } from "./stores";
        @Module({
          providers: [{ provide: Store, useClass: Disk }, { provide: CACHE, useClass: Memory }],
        })
        class AppModule {}
        class Pages {
          constructor(@Inject(CACHE) private cache: any, @Inject("other") private other: any) {}
          keep() { this.cache.put(); }
          skip() { this.other.put(); }
        }
        """,
        "injection",
        "Store.put>Disk.put Pages.keep>Memory.put",
    )


def test_events_jobs_and_commands_reach_their_handlers(check_edges):
    check_edges(
        """
        #- src/handlers.ts
        import { Module, OnEvent, Process, Processor, CommandHandler } from "@nestjs/common";
        export class Ship {}
        export class Listeners {
          @OnEvent("order.placed")
          placed() {}
          @OnEvent("order.paid")
          paid() {}
        }
        @Processor("mail")
        export class Mail {
          @Process("welcome")
          welcome() {}
          @Process("bye")
          bye() {}
        }
        @CommandHandler(Ship)
        export class Shipper { execute(command: Ship) {} }
        #- src/orders.ts
        import { Ship } from "./handlers";
        class Orders {
          constructor(private events: EventEmitter2, @InjectQueue("mail") private queue: Queue) {}
          place() { this.events.emit("order.placed"); }
          tell(socket) { socket.emit("order.paid"); }
          greet() { this.queue.add("welcome"); }
          ship(bus) { bus.execute(new Ship()); }
        }
        """,
        "event",
        "Orders.place>Listeners.placed Orders.greet>Mail.welcome Orders.ship>Shipper.execute",
    )


def test_a_setting_is_found_in_its_section(check_edges):
    check_edges(
        """
        #- src/config.ts
        export const app = registerAs("app", () => ({ port: 80 }));
        export const mail = registerAs("mail", () => ({ port: 25 }));
        #- src/mailer.ts
        class Mailer {
          constructor(private config: ConfigService) {}
          connect() { this.config.get("mail.port"); }
        }
        """,
        "setting",
        "Mailer.connect>src/config.ts:2",
    )


USERS = """
    #- src/entities.ts
    export class User {
      @BeforeInsert()
      hash() {}
      greet() {}
      leave() {}
    }
    export class Tag { greet() {} }
    #- src/users.ts
    import { Repository } from "typeorm";
    import { Tag, User } from "./entities";
    class Users {
      constructor(private users: Repository<User>, private tags: Repository<Tag>) {}
      async gre$0et() {
        (await this.users.findOneBy({ id: 1 })).greet();
        const query = this.users.createQueryBuilder("user");
        for (const user of await query.where("old").getMany()) user.leave();
      }
      add(user) { return this.users.save(user); }
      tag(tag) { return this.tags.save(tag); }
    }
"""


def test_typeorm_gives_entities(check_calls):
    check_calls(USERS, "User.greet User.leave")


def test_typeorm_runs_the_listeners_of_what_is_saved(check_edges):
    check_edges(USERS, "hook", "Users.add>User.hash")


ANGULAR = """
    #- src/app.ts
    import { inject } from "@angular/core";
    import { HttpClient } from "@angular/common/http";
    class Token { intercept() {} }
    class Unused { intercept() {} }
    const providers: Provider[] = [{ provide: HTTP_INTERCEPTORS, useClass: Token, multi: true }];
    class Heroes {
      private http = inject(HttpClient);
      all() { return this.http.get("/api/heroes"); }
      cached(map) { return map.get("/api/heroes"); }
    }
    class Page {
      private heroes = inject(Heroes);
      sh$0ow() { this.heroes.all(); }
    }
"""


def test_angular_injects_a_service(check_calls):
    check_calls(ANGULAR, "Heroes.all")


def test_angular_requests_pass_the_interceptors(check_edges):
    check_edges(ANGULAR, "hook", "Heroes.all>Token.intercept")
