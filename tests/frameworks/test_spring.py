import pytest

from ctxd import graph

SHOP = """
    #- shop/src/main/resources/application.yml
    server:
      servlet:
        context-path: /shop  # behind the proxy
    api.version: v1
    orders:
      page-size: 20
      mail:
        sender: "shop"
    other:
      page-size: 5
    #- shop/src/main/java/shop/App.java
    package shop;
    @SpringBootApplication
    public class App { public static void main(String[] args) {} }
    #- shop/src/main/java/shop/Order.java
    package shop;
    public class Order {
      @NotBlank String address;
      @Column String note;
    }
    #- shop/src/main/java/shop/Orders.java
    package shop;
    @RestController
    @RequestMapping("/${api.version}/orders")
    class Orders {
      static final String ONE = "/{id:\\\\d+}";
      @GetMapping(ONE)
      Order one(int id) { return null; }
      @RequestMapping(path = {"", "/new"}, method = RequestMethod.POST)
      void add(@Valid Order order) {}
      @InitBinder("order")
      void bind(WebDataBinder binder) { binder.addValidators(new OrderValidator()); }
      @InitBinder("other")
      void bindOther(WebDataBinder binder) {}
      @ModelAttribute
      String user() { return ""; }
    }
    #- shop/src/main/java/shop/OrderValidator.java
    package shop;
    class OrderValidator implements Validator { public void validate(Object o, Errors e) {} }
    #- shop/src/main/java/shop/HealthApi.java
    package shop;
    @RequestMapping("/health")
    interface HealthApi {
      @GetMapping
      String health();
    }
    #- shop/src/main/java/shop/Health.java
    package shop;
    @RestController
    class Health implements HealthApi { public String health() { return ""; } }
    #- shop/src/main/java/shop/Web.java
    package shop;
    @Configuration
    class Web implements WebMvcConfigurer {
      public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new Login()).addPathPatterns("/**").excludePathPatterns("/health");
      }
    }
    class Login implements HandlerInterceptor { public boolean preHandle() { return true; } }
    @Component
    class Trace extends OncePerRequestFilter { protected void doFilterInternal() {} }
    class Unused extends OncePerRequestFilter { protected void doFilterInternal() {} }
    #- admin/src/main/java/admin/Admin.java
    package admin;
    @SpringBootApplication
    @RestController
    class Admin {
      @GetMapping("/stats")
      String stats() { return ""; }
    }
"""


def test_routes_have_every_prefix_of_their_own_program(check_entries):
    check_entries(
        SHOP,
        """
        GET /shop/v1/orders/{id} -> Orders.one
        POST /shop/v1/orders -> Orders.add
        POST /shop/v1/orders/new -> Orders.add
        GET /shop/health -> Health.health
        GET /stats -> Admin.stats
        shop/src/main/java/shop/App.java -> App.main
        """,
    )


def test_hooks_run_only_where_they_are_attached(check_edges):
    check_edges(
        SHOP,
        "hook",
        """
        Orders.one>Orders.user Orders.one>Login.preHandle Orders.one>Trace.doFilterInternal
        Orders.add>Orders.user Orders.add>Login.preHandle Orders.add>Trace.doFilterInternal
        Orders.add>Orders.bind Orders.add>OrderValidator.validate
        Health.health>Trace.doFilterInternal
        """,
    )


def test_validated_input_brings_its_constraints(check_edges):
    check_edges(SHOP, "schema", "Orders.add>Order.address")


def test_clients_and_tests_reach_their_routes(check_edges):
    check_edges(
        SHOP
        + """
    #- admin/src/main/java/admin/ShopClient.java
    package admin;
    @FeignClient(name = "shop", path = "/shop")
    interface ShopClient {
      @GetMapping("/v1/orders/{id}")
      Object order(int id);
      @DeleteMapping("/v1/orders/{id}")
      void drop(int id);
    }
    #- shop/src/test/java/shop/OrdersTest.java
    package shop;
    class OrdersTest {
      WebTestClient client;
      void mocked() { mvc.perform(post("/v1/orders/new")); }
      void fluent() { client.get().uri("/health").exchange(); }
    }
        """,
        "request",
        "ShopClient.order>Orders.one OrdersTest.mocked>Orders.add OrdersTest.fluent>Health.health",
    )


def test_settings_are_found_by_their_whole_key(check_edges):
    settings = "shop/src/main/resources/application"
    check_edges(
        SHOP
        + """
    #- shop/src/main/resources/application-prod.properties
    # orders.pageSize=1
    orders.pageSize = 50
    #- shop/src/main/java/shop/Options.java
    package shop;
    @ConfigurationProperties(prefix = "orders")
    class Options {
      Mail mail;
      static class Mail { String sender; String getSender() { return sender; } }
    }
    class Pages {
      @Value("${orders.page-size:10}") int size;
      @Value("${page-size}") int missing;
    }
        """,
        "setting",
        f"""
        Pages.size>{settings}.yml:6 Pages.size>{settings}-prod.properties:2
        Mail.sender>{settings}.yml:8 Mail.getSender>{settings}.yml:8
        """,
    )


def test_a_bean_is_chosen_by_qualifier_or_as_primary(check_edges):
    check_edges(
        """
        #- app/Beans.java
        package app;
        interface Store { void put(); }
        @Repository class Disk implements Store { public void put() {} }
        class Plain implements Store { public void put() {} }
        interface Pay { void charge(); }
        @Service @Primary class Card implements Pay { public void charge() {} }
        class Cash implements Pay { public void charge() {} }
        @Configuration class Wiring {
          @Bean Pay cash() { return new Cash(); }
        }
        #- app/Till.java
        package app;
        @Service class Till {
          @Autowired Pay usual;
          final Pay other;
          Till(@Qualifier("cash") Pay other) { this.other = other; }
          void byDefault() { usual.charge(); }
          void byName() { this.other.charge(); }
        }
        """,
        "injection",
        "Store.put>Disk.put Till.byDefault>Card.charge Till.byName>Cash.charge",
    )


EVENTS = """
    #- app/Events.java
    package app;
    class Changed {}
    class Placed extends Changed {}
    class Other {}
    class Missing extends RuntimeException {}
    #- app/Listeners.java
    package app;
    @ControllerAdvice
    class Listeners {
      @EventListener
      void changed(Changed event) {}
      @KafkaListener(topics = "orders")
      void consume(String text) {}
      @Scheduled(cron = "0 0 * * * *")
      void hourly() {}
      @ExceptionHandler(Missing.class)
      void notFound() {}
    }
    #- app/Shop.java
    package app;
    class Shop {
      KafkaTemplate<String, String> kafka;
      void place() { events.publishEvent(new Placed()); }
      void other() { events.publishEvent(new Other()); }
      void send() { kafka.send("orders", ""); }
      void mail() { mailer.send("orders", ""); }
      void find() { throw new Missing(); }
    }
"""


def test_events_reach_the_listeners_of_their_type_or_topic(check_edges):
    check_edges(
        EVENTS,
        "event",
        "Shop.place>Listeners.changed Shop.send>Listeners.consume Shop.find>Listeners.notFound",
    )


def test_listeners_and_schedules_are_entries(check_entries):
    check_entries(
        EVENTS,
        """
        Changed -> Listeners.changed
        Kafka topic orders -> Listeners.consume
        schedule 0 0 * * * * -> Listeners.hourly
        exception Missing -> Listeners.notFound
        """,
    )


def test_an_aspect_runs_for_annotated_methods(check_edges):
    check_edges(
        """
        #- app/Audit.java
        package app;
        @Aspect class Audit {
          @Around("@annotation(app.Audited)")
          Object record(ProceedingJoinPoint call) { return null; }
        }
        class Bank {
          @Audited
          void pay() {}
          @Cached
          void balance() {}
        }
        """,
        "hook",
        "Bank.pay>Audit.record",
    )


PETS = """
    #- app/Pet.java
    package app;
    class Pet {
      void feed() {}
      @PrePersist
      void stamp() {}
      @PreRemove
      void release() {}
    }
    class Toy { void feed() {} }
    interface Pets extends JpaRepository<Pet, Long> {}
    interface Toys extends JpaRepository<Toy, Long> {}
    #- app/Care.java
    package app;
    class Care {
      Pets pets;
      Toys toys;
      void fe$0ed() { pets.findById(1L).orElseThrow().feed(); }
      void add(Pet pet) { pets.save(pet); }
      void buy(Toy toy) { toys.save(toy); }
    }
"""


def test_a_repository_gives_its_entity(check_calls):
    check_calls(PETS, "Pet.feed")


def test_saving_runs_the_callbacks_of_that_entity(check_edges):
    check_edges(PETS, "hook", "Care.add>Pet.stamp")


def test_lombok_generates_only_what_is_asked_for(check_calls):
    check_calls(
        """
        #- app/Customer.java
        package app;
        @Data @Builder
        class Customer { Address address; void greet() {} }
        class Address { Town town; void print() {} }
        class Town { void locate() {} }
        #- app/Labels.java
        package app;
        class Labels {
          void pri$0nt(Customer customer) {
            customer.getAddress().print();
            customer.getAddress().getTown().locate();
            Customer.builder().address(null).build().greet();
          }
        }
        """,
        "Address.print Customer.greet",
    )


def test_functional_endpoints_have_the_prefixes_around_them(check_entries):
    check_entries(
        """
        #- app/Routes.java
        package app;
        @SpringBootApplication
        class Routes {
          RouterFunction<ServerResponse> routes(Cats cats) {
            return route()
              .path("/cats", inner -> inner.GET("/{id}", cats::one))
              .POST("/cats", cats::add)
              .build();
          }
        }
        class Cats { void one() {} void add() {} void all() {} }
        #- app/Routes.kt
        package app
        fun more(cats: Cats) = router {
            "/v2".nest {
                GET("/cats", cats::all)
            }
        }
        """,
        """
        GET /cats/{id} -> Cats.one
        POST /cats -> Cats.add
        GET /v2/cats -> Cats.all
        """,
    )


def test_a_program_has_the_filters_of_the_modules_that_it_depends_on(check_edges):
    application = """
        #- NAME/src/main/java/NAME/Api.java
        package NAME;
        @SpringBootApplication @RestController
        class Api {
          @GetMapping("/")
          void NAME() {}
        }"""
    check_edges(
        application.replace("NAME", "shop")
        + application.replace("NAME", "admin")
        + """
        #- admin/pom.xml
        <dependency><artifactId>security</artifactId></dependency>
        #- security/src/main/java/security/Login.java
        package security;
        @Component class Login implements Filter { public void doFilter() {} }
        """,
        "hook",
        "Api.admin>Login.doFilter",
    )


def test_a_url_may_be_formatted_or_given_to_a_helper(check_edges):
    check_edges(
        SHOP
        + """
    #- shop/src/test/java/shop/OrdersTest.java
    package shop;
    class OrdersTest {
      void formatted() { rest.getForObject(String.format("/v1/orders/%d", 1), Order.class); }
      void helped() { rest.getForObject(urlWithPort("/health"), String.class); }
      void foreign() { rest.getForObject(URI.create("https://other.org/health"), String.class); }
    }
        """,
        "request",
        "OrdersTest.formatted>Orders.one OrdersTest.helped>Health.health",
    )


KOTLIN = """
    #- src/main/resources/application.properties
    shop.size=3
    #- src/main/kotlin/Shop.kt
    package shop
    interface Pay { fun charge() }
    @Service
    class Card : Pay {
        override fun charge() {}
    }
    @Service
    class Cash : Pay {
        override fun charge() {}
    }
    class Missing : RuntimeException()
    data class Order(@field:NotBlank val address: String, val note: String)
    @RestController
    @RequestMapping("/orders")
    class Orders(
        @Qualifier("cash") private val pay: Pay,
        @Value("\\${shop.size}") private val size: Int,
    ) {
        @RequestMapping(value = ["/new"], method = [RequestMethod.POST])
        fun add(@Valid order: Order) {
            pay.charge()
            throw Missing()
        }
        @ExceptionHandler(Missing::class)
        fun missing() {}
    }
"""


def test_kotlin_has_entries(check_entries):
    check_entries(KOTLIN, "POST /orders/new -> Orders.add\nexception Missing -> Orders.missing")


@pytest.mark.parametrize(
    ("kind", "expect"),
    [
        ("injection", "Orders.add>Cash.charge"),
        ("schema", "Orders.add>Order.address"),
        ("event", "Orders.add>Orders.missing"),
        (
            "setting",
            "Orders.size>src/main/resources/application.properties:1 "
            "Orders.Orders>src/main/resources/application.properties:1",
        ),
    ],
)
def test_kotlin_has_links(check_edges, kind, expect):
    check_edges(KOTLIN, kind, expect)


def test_a_field_is_referred_to_by_its_generated_accessors(open_project):
    project = open_project(
        """
        #- app/Customer.java
        package app;
        class Customer {
          @Getter String name;
        }
        class Shop { String getName() { return ""; } }
        #- app/Labels.java
        package app;
        class Labels {
          void customer(Customer customer) { customer.getName(); }
          void shop(Shop shop) { shop.getName(); }
        }
        """
    )
    with project.snapshot() as snapshot:
        resolver = graph.resolver(snapshot)
        found = resolver.references(resolver.enclosing("app/Customer.java", 3)[-1])
    assert [(reference.path, reference.line) for reference in found] == [("app/Labels.java", 3)]


def test_routes_follow_edits_of_other_files(open_project, tree):
    def health():
        project.wait_until_current()
        with project.snapshot() as snapshot:
            entries = graph.application(snapshot).entries
        return [(entry.label, entry.is_whole) for entry in entries if "health" in entry.label]

    project = open_project(SHOP)
    assert health() == [("GET /shop/health", True)]
    tree.add(
        """
        #- shop/src/main/resources/application.yml
        server.servlet.context-path: /store
        #- shop/src/main/java/shop/Paths.java
        class Paths { void configure(PathMatchConfigurer paths) { paths.addPathPrefix("/x", t); } }
        """
    )
    assert health() == [("GET /store/health", False)]
