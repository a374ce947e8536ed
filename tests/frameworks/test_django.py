SITE = """
    #- site/settings.py
    ROOT_URLCONF = "site.urls"
    MIDDLEWARE = ["django.middleware.common.CommonMiddleware", "site.timing.Timing"]
    #- site/timing.py
    class Timing:
        def __call__(self, request): ...
    #- site/urls.py
    from django.urls import include, path
    urlpatterns = [path("shop/", include("shop.urls")), path("blog/", include("blog.urls"))]
    #- shop/urls.py
    from django.urls import include, path, re_path
    from shop import views
    app_name = "shop"
    one = [path("", views.detail, name="detail"), path("pay/", views.Pay.as_view())]
    urlpatterns = [path("<int:pk>/", include(one))]
    urlpatterns += [re_path(r"^(?P<slug>[-\\w]+)/$", views.by_slug)]
    #- shop/views.py
    from django.views import View
    from django.views.decorators.http import require_GET
    @require_GET
    def detail(request, pk): ...
    def by_slug(request, slug): ...
    class Pay(View):
        def post(self, request, pk): ...
    #- blog/urls.py
    from django.urls import path
    from blog.views import post
    urlpatterns = [path("<int:pk>/", post, name="detail")]
    #- blog/views.py
    def post(request, pk): ...
"""

MODELS = """
    #- shop/models.py
    from django.db import models
    class OrderSet(models.QuerySet):
        def paid(self): return self.filter(paid=True)
    class Customer(models.Model):
        def greet(self): ...
        def ship(self): "a decoy"
    class Order(models.Model):
        objects = OrderSet.as_manager()
        customer = models.ForeignKey("shop.Customer", related_name="orders")
        def ship(self): ...
        def bill(self): ...
        def void(self): ...
"""


def test_a_route_has_its_whole_path(check_entries):
    check_entries(
        SITE,
        """
        GET /shop/{pk}/ -> detail
        POST /shop/{pk}/pay/ -> Pay.post
        /shop/{slug}/ -> by_slug
        /blog/{pk}/ -> post
        """,
    )


def test_tests_reach_views_by_url_and_by_name(check_edges):
    check_edges(
        SITE
        + """
    #- tests/test_views.py
    from django.urls import reverse
    class Tests:
        def setUp(self): self.url = "/shop/%s/pay/" % 7
        def test_pay(self): self.client.post(self.url)
        def test_number(self): self.client.get("/shop/7/?page=2")
        def test_slug(self): self.client.get("/shop/red-hat/")
        def test_name(self): self.client.get(reverse("shop:detail", args=[7]))
        def test_wrong_method(self): self.client.get(self.url)
        def test_other_site(self): self.client.get("https://other.org/blog/7/")
        """,
        "request",
        "Tests.test_pay>Pay.post Tests.test_number>detail Tests.test_slug>by_slug "
        "Tests.test_name>detail",
    )


def test_middleware_runs_for_every_route(check_edges):
    views = ("detail", "by_slug", "Pay.post", "post")
    check_edges(SITE, "hook", " ".join(f"{view}>Timing.__call__" for view in views))


def test_types_flow_through_managers_and_relations(check_calls):
    check_calls(
        MODELS
        + """
    #- shop/views.py
    from django.shortcuts import get_object_or_404
    from shop.models import Customer, Order
    def vi$0ew():
        Order.objects.filter(pk=1).paid().first().ship()
        get_object_or_404(Order, pk=1).customer.greet()
        for order in Customer.objects.get().orders.all(): order.bill()
        Order.objects.get_or_create()[0].void()
        """,
        "OrderSet.paid Order.ship Customer.greet Order.bill Order.void",
    )


def test_a_plain_manager_may_be_written_out(check_calls):
    files = """
        #- shop/models.py
        from django.db import models
        class Timer(models.Model):
            objects = models.Manager()
            def stop(self): ...
        class Clock:
            def stop(self): ...
        def vi$0ew(): Timer.objects.filter(pk=1).get().stop()
    """
    check_calls(files, "Timer.stop")


def test_signals_and_commands_reach_their_handlers(check_edges):
    check_edges(
        MODELS
        + """
    #- shop/signals.py
    from django.db.models.signals import post_save
    from django.dispatch import Signal, receiver
    from shop.models import Customer, Order
    paid, unused = Signal(), None
    refunded = Signal()
    @receiver(post_save, sender=Order)
    def on_order(): ...
    @receiver(post_save, sender=Customer)
    def on_customer(): ...
    def on_refund(): ...
    refunded.connect(on_refund)
    def place(order: Order): order.save()
    def refund(): refunded.send(None)
    #- shop/management/commands/sweep.py
    from django.core.management import BaseCommand, call_command
    class Command(BaseCommand):
        def handle(self): ...
    def nightly(): call_command("sweep")
        """,
        "event",
        "place>on_order refund>on_refund nightly>Command.handle",
    )


REST = """
    #- api/views.py
    from rest_framework import serializers, viewsets
    from rest_framework.decorators import action
    class IsOwner:
        def has_permission(self, request, view): ...
    class OrderSerializer(serializers.Serializer):
        def validate_total(self, value): ...
    class Orders(viewsets.ViewSet):
        permission_classes = [IsOwner]
        serializer_class = OrderSerializer
        def list(self, request): ...
        @action(detail=True, methods=["post"])
        def mark_paid(self, request, pk): ...
    #- api/urls.py
    from django.urls import include, path
    from rest_framework.routers import DefaultRouter
    from api.views import Orders
    router = DefaultRouter()
    router.register("orders", Orders, basename="order")
    urlpatterns = [path("api/", include(router.urls))]
"""


def test_a_view_set_has_the_routes_of_its_actions(check_entries):
    check_entries(
        REST,
        """
        GET /api/orders/ -> Orders.list
        POST /api/orders/{pk}/mark_paid/ -> Orders.mark_paid
        """,
    )


def test_a_view_runs_its_policies_and_its_serializer(check_edges):
    run = ("IsOwner.has_permission", "OrderSerializer", "OrderSerializer.validate_total")
    sources = ("Orders", "Orders.list", "Orders.mark_paid")
    check_edges(REST, "hook", " ".join(f"{s}>{target}" for s in sources for target in run))


def test_a_pair_given_to_include_names_the_namespace(check_edges):
    check_edges(
        """
        #- site/settings.py
        ROOT_URLCONF = "site.urls"
        #- site/urls.py
        from django.urls import include, path
        def listing(request): ...
        def login(request): ...
        urlpatterns = [path("items", listing, name="index")]
        urlpatterns = [path("", include((urlpatterns, "shop")))]
        urlpatterns += [path("login", login, name="index")]
        #- tests/test_views.py
        from django.urls import reverse
        def test_listing(client): client.get(reverse("shop:index"))
        def test_login(client): client.get(reverse("index"))
        """,
        "request",
        "test_listing>listing test_login>login",
    )


def test_an_instance_may_be_a_view(check_entries):
    check_entries(
        """
        #- site/settings.py
        ROOT_URLCONF = "site.urls"
        #- site/urls.py
        from django.contrib.syndication.views import Feed
        from django.urls import path
        class Latest(Feed): ...
        class Ping:
            def __call__(self, request): ...
        urlpatterns = [path("feed", Latest()), path("ping", Ping())]
        """,
        """
        /feed -> Latest
        /ping -> Ping.__call__
        """,
    )


def test_a_list_that_may_include_itself_behind_a_setting_has_each_route_once(check_entries):
    files = """
        #- site/settings.py
        ROOT_URLCONF = "site.urls"
        #- site/urls.py
        from django.conf import settings
        from django.urls import include, path
        def home(request): ...
        urlpatterns = [path("home/", home)]
        if settings.BASE:
            urlpatterns = [path(settings.BASE, include(urlpatterns))]
    """
    check_entries(files, "/home/ -> home")


def test_asserting_a_redirect_fetches_its_page(check_edges):
    tests = """
    #- shop/tests.py
    class Pages:
        def test_follows(self): self.assertRedirects(self.r, "/blog/1/")
        def test_does_not(self):
            self.assertRedirects(self.r, "/blog/1/", fetch_redirect_response=False)
    """
    check_edges(SITE + tests, "request", "Pages.test_follows>post")


def test_a_form_is_validated_in_a_project_of_plain_views(check_edges):
    files = """
        #- shop/views.py
        from django import forms
        class Address(forms.Form):
            def clean_city(self): ...
        class Card(forms.Form):
            def clean_city(self): ...
        def move(request): return Address(request.POST).is_valid()
    """
    check_edges(files, "hook", "move>Address.clean_city")


def test_templates_are_found_through_helpers_and_includes(check_edges):
    files = """
        #- shop/mail.py
        from django.template.loader import render_to_string
        def body(name, **given): return render_to_string(f"mail/{name}.html", given)
        #- shop/orders.py
        from shop.mail import body
        def ship(order): return body("shipped", order=order)
        #- shop/templates/mail/shipped.html
        {% include "mail/footer.html" %}
        #- shop/templates/mail/footer.html
        {{ order }}
        #- shop/templates/mail/paid.html
        {{ order }}
    """
    shipped, footer = "shop/templates/mail/shipped.html:1", "shop/templates/mail/footer.html:1"
    check_edges(files, "template", f"ship>{shipped} {shipped}>{footer}")


def test_a_url_may_have_a_query_or_come_from_a_helper(check_edges):
    tests = """
    #- shop/tests.py
    from django.urls import reverse
    class Pages:
        def url(self): return "/blog/1/"
        def test_query(self): self.client.get(reverse("shop:detail") + "?page=2")
        def test_longer(self): self.client.get(reverse("shop:detail") + "more/")
        def test_helper(self): self.client.get(self.url())
    """
    check_edges(SITE + tests, "request", "Pages.test_query>detail Pages.test_helper>post")


def test_context_processors_run_for_what_is_rendered_with_a_request(check_edges):
    files = """
        #- site/settings.py
        TEMPLATES = [{"OPTIONS": {"context_processors": ["site.context.cart"]}}]
        #- site/context.py
        def cart(request): ...
        #- site/views.py
        from django.shortcuts import render
        def home(request): return render(request, "home.html")
        def chart(figure): return figure.render()
    """
    check_edges(files, "hook", "home>cart")


def test_a_test_may_call_a_class_based_view_itself(check_edges):
    files = """
        #- shop/views.py
        class Cart:
            def get(self, request): ...
            def post(self, request): ...
        #- shop/tests.py
        from shop.views import Cart
        def test_adding(factory): Cart.as_view()(factory.post("/"))
    """
    check_edges(files, "event", "test_adding>Cart.post")


def test_an_action_runs_what_the_librarys_methods_call_back(check_edges):
    files = """
        #- shop/views.py
        from rest_framework import viewsets
        class Orders(viewsets.ModelViewSet):
            def get_queryset(self): ...
            @action(detail=False)
            def paid(self, request): return self.list(request)
            @action(detail=False)
            def ping(self, request): ...
    """
    check_edges(files, "hook", "Orders>Orders.get_queryset Orders.paid>Orders.get_queryset")


def test_a_routers_urls_may_be_spread_into_an_included_list(check_entries):
    files = """
        #- site/settings.py
        ROOT_URLCONF = "site.urls"
        #- site/urls.py
        from django.urls import include, path
        from rest_framework.routers import DefaultRouter
        class Tags:
            def list(self): ...
        def ping(request): ...
        router = DefaultRouter()
        router.register("tags", Tags)
        urlpatterns = [path("api/", include([path("ping/", ping), *router.urls]))]
    """
    check_entries(files, "/api/ping/ -> ping\nGET /api/tags/ -> Tags.list")


def test_a_router_may_be_of_the_projects_own_class(check_entries):
    files = """
        #- site/settings.py
        ROOT_URLCONF = "site.urls"
        #- site/urls.py
        from django.urls import include, path
        from rest_framework import routers
        class WithExtras(routers.DefaultRouter): ...
        class Plugins:
            def register(self, name, kind): ...
        class Tags:
            def list(self): ...
        api, plugins = WithExtras(), Plugins()
        api.register("tags", Tags)
        plugins.register("decoy", Tags)
        urlpatterns = [path("api/", include(api.urls))]
    """
    check_entries(files, "GET /api/tags/ -> Tags.list")


def test_policies_may_be_composed_and_an_action_may_have_its_own(check_edges):
    files = """
        #- shop/views.py
        from rest_framework import viewsets
        from rest_framework.decorators import action, api_view, permission_classes
        class Staff:
            def has_permission(self, request, view): ...
        class Banned:
            def has_permission(self, request, view): ...
        class Whole: ...
        class Brief: ...
        class Orders(viewsets.ViewSet):
            permission_classes = [Staff & ~Banned]
            serializer_class = Whole
            @action(detail=False, permission_classes=[], serializer_class=Brief)
            def recent(self, request): ...
        @api_view(["GET"])
        @permission_classes([Staff])
        def report(request): ...
    """
    check_edges(
        files,
        "hook",
        "Orders>Staff.has_permission Orders>Banned.has_permission Orders>Whole"
        " Orders.recent>Brief report>Staff.has_permission",
    )


def test_a_generated_client_reaches_its_route(check_edges):
    client = """
    #- web/api.ts
    export class Api extends Base {
        pay(id: number) {
            let urlPath = `/api/orders/{id}/mark_paid/`;
            urlPath = urlPath.replace(`{${"id"}}`, String(id));
            return this.request({path: urlPath, method: "POST"});
        }
        open() { return this.request({path: "/api/orders/"}) }
    }
    """
    check_edges(REST + client, "request", "Api.pay>Orders.mark_paid")
