WEB = """
    #- Web/Web.csproj
    <Project />
    #- Web/appsettings.json
    {
      // "Shop": {},
      "Other": { "PageSize": 1 },
      "Shop": {
        "PageSize": 20,
        "Name": "a { b"
      }
    }
    #- Web/Program.cs
    var builder = WebApplication.CreateBuilder(args);
    builder.Services.Configure<ShopOptions>(builder.Configuration.GetSection("Shop"));
    builder.Services.AddScoped<IStore, Disk>();
    var app = builder.Build();
    app.UseMiddleware<Timing>();
    app.UseWhen(c => true, branch => branch.UseMiddleware<Rare>());
    RouteGroupBuilder api = app.MapGroup("/api").RequireAuthorization();
    api.MapItems();
    app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
    #- Web/Items.cs
    static class Items {
      public static void MapItems(this IEndpointRouteBuilder routes) {
        var items = routes.MapGroup("items").AddEndpointFilter<Audit>();
        items.MapGet("{id:int}", One).WithName("one");
        routes.MapPost("/ping", Ping);
      }
      static void One(int id) {}
      static void Ping(IConfiguration settings) { var name = settings["Shop:Name"]; }
    }
    #- Web/Parts.cs
    class ShopOptions { public int PageSize { get; set; } }
    class Timing { public Task InvokeAsync(HttpContext context) => null; }
    class Rare { public Task InvokeAsync(HttpContext context) => null; }
    class Audit : IEndpointFilter { public object InvokeAsync() => null; }
    class LoggedAttribute : ActionFilterAttribute { public override void OnActionExecuting() {} }
    interface IStore { void Put(); }
    class Disk : IStore { public void Put() {} }
    class Memory : IStore { public void Put() {} }
    #- Web/Controllers.cs
    [Route("api/[controller]")]
    public abstract class ApiBase : ControllerBase {
      [HttpGet("count")]
      public int Count() => 0;
    }
    public class OrdersController : ApiBase {
      [HttpPost, Logged]
      public void Add(NewOrder order) {}
      [HttpDelete("~/orders/{id}")]
      public void Drop(int id) {}
      [NonAction]
      public void Helper() {}
    }
    public class HomeController : Controller {
      public IActionResult Index() => null;
      private void Hidden() {}
    }
    public class NewOrder {
      [Required] public string Address { get; set; }
      public string Note { get; set; }
    }
    #- Admin/Admin.csproj
    <Project />
    #- Admin/Program.cs
    var app = WebApplication.Create();
    app.MapGet("/stats", () => 1);
"""


def test_routes_follow_groups_attributes_and_conventions(check_entries):
    check_entries(
        WEB,
        """
        GET /api/items/{id} -> Items.One
        POST /api/ping -> Items.Ping
        GET /api/Orders/count -> ApiBase.Count
        POST /api/Orders -> OrdersController.Add
        DELETE /orders/{id} -> OrdersController.Drop
        /Home/Index -> HomeController.Index
        /Home -> HomeController.Index
        / -> HomeController.Index
        GET /stats -> Admin/Program.cs:2
        """,
    )


def test_middleware_and_filters_stay_in_their_program_and_group(check_edges):
    handlers = "Items.One Items.Ping ApiBase.Count OrdersController.Add OrdersController.Drop"
    timed = [f"{name}>Timing.InvokeAsync" for name in [*handlers.split(), "HomeController.Index"]]
    filtered = "Items.One>Audit.InvokeAsync OrdersController.Add>LoggedAttribute.OnActionExecuting"
    check_edges(WEB, "hook", " ".join([*timed, filtered]))


def test_the_container_wires_the_registered_class(check_edges):
    check_edges(WEB, "injection", "IStore.Put>Disk.Put")


def test_options_and_keys_are_found_in_their_section(check_edges):
    lines = {"Web/Program.cs:1": 4, "ShopOptions.PageSize": 5, "Items.Ping": 6}
    expect = " ".join(f"{reader}>Web/appsettings.json:{line}" for reader, line in lines.items())
    check_edges(WEB, "setting", expect)


def test_input_brings_its_constraints(check_edges):
    check_edges(WEB, "schema", "OrdersController.Add>NewOrder.Address")


MESSAGES = """
    #- Orders/Orders.csproj
    <Project />
    #- Orders/Messages.cs
    namespace Orders;
    record Ship : IRequest;
    record Cancel : IRequest, IAudited;
    record Shipped;
    interface IAudited {}
    class Shipper : IRequestHandler<Ship> { public void Handle(Ship request) {} }
    class Canceller : IRequestHandler<Cancel> { public void Handle(Cancel request) {} }
    class ShipRules : AbstractValidator<Ship> { public ShipRules() {} }
    class Audit<T, R> : IPipelineBehavior<T, R> where T : IAudited {
      public void Handle(T request) {}
    }
    class Unused<T, R> : IPipelineBehavior<T, R> { public void Handle(T request) {} }
    class Api {
      void Configure(MediatRServiceConfiguration c) { c.AddOpenBehavior(typeof(Audit<,>)); }
      void Post(ISender sender, Ship request) { sender.Send(request); }
      void Tell(IBus bus) { bus.Publish(new Shipped()); }
    }
    #- Mail/Mail.csproj
    <Project />
    #- Mail/Messages.cs
    namespace Mail;
    record Ship : IRequest;
    record Shipped;
    class Mailer : IConsumer<Shipped> { public void Consume(ConsumeContext<Shipped> context) {} }
    class Local : INotificationHandler<Shipped> { public void Handle(Shipped message) {} }
    class Other : IRequestHandler<Ship> { public void Handle(Ship request) {} }
"""


def test_only_a_bus_matches_messages_by_name(check_edges):
    check_edges(MESSAGES, "event", "Api.Post>Shipper.Handle Api.Tell>Mailer.Consume")


def test_validators_and_behaviours_run_for_their_requests(check_edges):
    check_edges(
        MESSAGES, "hook", "Shipper.Handle>ShipRules.ShipRules Canceller.Handle>Audit.Handle"
    )


STORE = """
    #- Store.cs
    class Order { public string Code { get; set; } public void Ship() {} public void Pay() {} }
    class Item { public string Code { get; set; } public void Ship() {} }
    class Store : DbContext {
      public DbSet<Order> Orders { get; set; }
      void OnModelCreating(ModelBuilder model) {
        model.Entity<Order>().Property(order => order.Code).HasMaxLength(8);
      }
      async Task Sh$0ip() {
        var order = await Orders.Include(o => o.Code).AsSplitQuery().SingleAsync();
        order.Ship();
        Orders.Add(new Order()).Entity.Pay();
      }
    }
"""


def test_a_query_gives_its_entity(check_calls):
    check_calls(STORE, "Order.Ship Order.Pay")


def test_a_property_is_linked_to_its_configuration(check_edges):
    check_edges(STORE, "schema", "Order.Code>Store.cs:6")


def test_a_page_is_routed_by_its_place(check_entries):
    check_entries(
        """
        #- Pages/Basket/Index.cshtml
        @page
        #- Pages/Basket/Index.cshtml.cs
        class Basket : PageModel { public void OnPostClearAsync() {} void OnGet() {} }
        #- Areas/Admin/Pages/Edit.cshtml
        @page "{id:int}"
        #- Areas/Admin/Pages/Edit.cshtml.cs
        class Edit : PageModel { public void OnGet(int id) {} }
        #- Pages/Part.cshtml
        <p>No page</p>
        #- Pages/Part.cshtml.cs
        class Part : PageModel { public void OnGet() {} }
        """,
        """
        POST /Basket?handler=Clear -> Basket.OnPostClearAsync
        POST /Basket/Index?handler=Clear -> Basket.OnPostClearAsync
        GET /Admin/Edit/{id} -> Edit.OnGet
        """,
    )


def test_monitored_options_have_their_type(check_calls):
    check_calls(
        """
        #- Shop.cs
        class Limits { public int Most() => 1; }
        class Other { public int Most() => 2; }
        class Shop(IOptionsMonitor<Limits> limits) {
          int Mo$0st() => limits.CurrentValue.Most();
        }
        """,
        "Limits.Most",
    )


def test_a_closed_generic_is_wired_only_for_its_type_arguments(check_edges):
    check_edges(
        """
        #- Shop.cs
        class Order {}
        class Item {}
        interface IStore<T> { void Put(); }
        class Orders : IStore<Order> { public void Put() {} }
        class Shop(IStore<Order> orders, IStore<Item> items) {
          void Wire(IServiceCollection services) { services.AddScoped<IStore<Order>, Orders>(); }
          void Buy() { orders.Put(); }
          void Stock() { items.Put(); }
        }
        """,
        "injection",
        "Shop.Buy>Orders.Put",
    )


def test_a_convention_may_make_slugs_of_a_routes_tokens(check_entries):
    files = """
        #- src/Program.cs
        builder.Services.AddControllers(o => o.Conventions.Add(
            new RouteTokenTransformerConvention(new SlugifyTransformer())));
        #- src/OrderController.cs
        [Route("[controller]/[action]")]
        public class OrderController : Controller { [HttpGet] public void MyOrders() {} }
    """
    check_entries(files, "GET /order/my-orders -> OrderController.MyOrders")
