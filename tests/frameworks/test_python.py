FASTAPI = """
    #- app/config.py
    class Settings:
        API: str = "/api/v1"
    settings = Settings()
    #- app/deps.py
    from typing import Annotated
    from fastapi import Depends
    def database(): yield 1
    def user(db=Depends(database)): ...
    def admin(): ...
    User = Annotated[object, Depends(user)]
    #- app/items.py
    from fastapi import APIRouter
    from app.deps import User
    router = APIRouter(prefix="/items")
    @router.get("/{id}")
    def item(id: int, who: User): ...
    #- app/users.py
    from fastapi import APIRouter
    router = APIRouter()
    @router.get("/{id}")
    def profile(id: int): ...
    @router.get("/me")
    def me(): ...
    #- app/main.py
    from fastapi import Depends, FastAPI
    from app import deps, items, users
    from app.config import settings
    app = FastAPI()
    app.include_router(items.router, prefix=settings.API)
    only_admins = [Depends(deps.admin)]
    app.include_router(users.router, prefix=f"{settings.API}/users", dependencies=only_admins)
"""


def test_fastapi_joins_prefixes(check_entries):
    check_entries(
        FASTAPI,
        """
        GET /api/v1/items/{id} -> item
        GET /api/v1/users/{id} -> profile
        GET /api/v1/users/me -> me
        """,
    )


def test_fastapi_runs_dependencies(check_edges):
    check_edges(FASTAPI, "hook", "item>user user>database profile>admin me>admin")


def test_a_client_in_another_language_reaches_a_route(check_edges):
    check_edges(
        FASTAPI
        + """
    #- web/api.ts
    export function getItem(id) { return fetch(`/api/v1/items/${id}`) }
    export function getMe() { return client.get("/users/me") }
    export function dropItem(id) { return fetch(`/api/v1/items/${id}`, { method: "DELETE" }) }
    export function unclear(kind, id) { return fetch(`/api/v1/${kind}/${id}`) }
        """,
        "request",
        "getItem>item getMe>me",
    )


def test_flask_joins_blueprints(check_entries):
    check_entries(
        """
        #- app/auth.py
        from flask import Blueprint
        bp = Blueprint("auth", __name__, url_prefix="/auth")
        @bp.route("/login", methods=("GET", "POST"))
        def login(): ...
        #- app/blog.py
        from flask import Blueprint
        bp = Blueprint("blog", __name__, url_prefix="/unused")
        @bp.post("/<int:id>/delete")
        def delete(id): ...
        #- app/__init__.py
        from flask import Flask
        def create_app():
            app = Flask(__name__)
            from . import auth, blog
            app.register_blueprint(auth.bp)
            app.register_blueprint(blog.bp, url_prefix="/posts")
        """,
        """
        GET|POST /auth/login -> login
        POST /posts/{id}/delete -> delete
        """,
    )


def test_flask_follows_a_helper_that_adds_rules_and_marks_an_unknown_prefix(check_entries):
    check_entries(
        """
        #- app/helpers.py
        def register(target, rules, view):
            for rule in rules:
                target.add_url_rule(rule, view_func=view)
        #- app/views.py
        from flask import Blueprint, Flask
        from app.helpers import register
        class Topic:
            def get(self): ...
        def login(): ...
        def load(app: Flask):
            forum = Blueprint("forum", __name__)
            auth = Blueprint("auth", __name__)
            register(forum, rules=["/t/<int:id>", "/latest"], view=Topic.as_view("topic"))
            register(auth, ["/login"], login)
            app.register_blueprint(forum, url_prefix="/forum")
            app.register_blueprint(auth, url_prefix=app.config["AUTH_PREFIX"])
        """,
        """
        GET /forum/t/{id} -> Topic.get
        GET /forum/latest -> Topic.get
        GET /{…}/login -> login
        """,
    )


def test_celery_runs_what_is_queued(check_edges):
    check_edges(
        """
        #- shop/tasks.py
        from celery import shared_task
        @shared_task
        def mail(): ...
        def plain(): ...
        def order(): mail.delay(), plain.delay()
        def remote(app): app.send_task("shop.tasks.mail")
        """,
        "event",
        "order>mail remote>mail",
    )


def test_a_runner_invokes_one_command(check_edges):
    check_edges(
        """
        #- tool.py
        import click
        @click.group()
        def cli(): ...
        @cli.command()
        def add_user(): ...
        @cli.command(name="rm")
        def remove(): ...
        #- test_tool.py
        import tool
        def test_add(runner): runner.invoke(tool.cli, ["add-user", "--force"])
        def test_remove(runner): runner.invoke(tool.cli, "rm x")
        """,
        "event",
        "test_add>add_user test_remove>remove",
    )


def test_types_flow_through_sqlalchemy(check_calls):
    check_calls(
        """
        #- db.py
        from sqlalchemy import select
        from sqlalchemy.orm import relationship
        class Team(Base):
            __tablename__ = "teams"
            users = relationship("User")
            def rename(self): ...
        class User(Base):
            __tablename__ = "users"
            team_id = Column()
            team = relationship(Team)
            def greet(self): ...
            def ban(self): ...
            def rename(self): "a decoy"
        def ma$0in(session):
            session.query(User).filter().first().greet()
            session.execute(select(User).where()).scalars().one().team.rename()
            for user in session.get(Team, 1).users: user.ban()
        """,
        "User.greet User.ban Team.rename",
    )


FIXTURES = """
    #- shop.py
    class Cart:
        def total(self): ...
    class Bill:
        def total(self): ...
    #- tests/conftest.py
    import pytest
    from shop import Bill, Cart
    @pytest.fixture(autouse=True)
    def clock(): ...
    @pytest.fixture
    def thing(): return Bill()
    #- tests/carts/conftest.py
    import pytest
    from shop import Cart
    @pytest.fixture
    def empty(): yield Cart()
    @pytest.fixture
    def thing(empty): return empty
    #- tests/carts/test_cart.py
    def test_to$0tal(thing): thing.total()
"""


def test_a_test_gets_the_type_of_the_nearest_fixture(check_calls):
    check_calls(FIXTURES, "Cart.total")


def test_a_test_runs_its_fixtures(check_edges):
    check_edges(FIXTURES, "hook", "test_total>thing thing>empty test_total>clock")


def test_pydantic_runs_validators(check_edges):
    check_edges(
        """
        #- m.py
        from pydantic import BaseModel, field_validator
        class Item(BaseModel):
            @field_validator("title")
            def not_blank(cls, value): ...
            def other(self): ...
        """,
        "hook",
        "Item>Item.not_blank",
    )


FLASK_SETTINGS = """
    #- shop/config.py
    class Defaults:
        ADMIN_PREFIX = "/staff"
        PAGE_SIZE = 20
    #- shop/paper.py
    PAGE_SIZE = "A4"
    #- shop/app.py
    from flask import Blueprint, Flask, current_app
    app = Flask("shop")
    admin = Blueprint("admin", "admin")
    @admin.get("/users")
    def users(): return current_app.config.get("PAGE_SIZE")
    def mount(): app.register_blueprint(admin, url_prefix=app.config["ADMIN_PREFIX"])
"""


def test_flask_reads_its_settings_and_takes_a_prefix_from_them(check_edges, check_entries):
    check_edges(FLASK_SETTINGS, "setting", "users>Defaults.PAGE_SIZE mount>Defaults.ADMIN_PREFIX")
    check_entries(FLASK_SETTINGS, "GET /staff/users -> users")


def test_an_application_that_is_mounted_on_another_has_its_prefix(check_entries):
    files = """
        #- main.py
        from fastapi import FastAPI
        app = FastAPI()
        api = FastAPI()
        @app.get("/health")
        def health(): ...
        @api.get("/tags")
        def tags(): ...
        app.mount("/api/v1", app=api)
    """
    check_entries(files, "GET /health -> health\nGET /api/v1/tags -> tags")


def test_a_client_may_leave_out_the_tenant_that_most_routes_have(check_edges):
    kinds = ["tags", "cases", "tasks", "teams", "terms"]
    views = "".join(
        f"""
        #- {kind}.py
        from main import app
        @app.get("/{{organization}}/{kind}")
        def {kind}(): ..."""
        for kind in kinds
    )
    rest = """
        #- main.py
        from fastapi import FastAPI
        app = FastAPI()
        #- web/api.js
        export function load() { return API.get("/tags"); }
    """
    check_edges(views + rest, "request", "load>tags")


def test_the_current_user_has_the_projects_class_of_users(check_calls):
    files = """
        #- models.py
        from flask_login import UserMixin
        class User(UserMixin):
            def follow(self): ...
        class Link:
            def follow(self): ...
        #- views.py
        from flask_login import current_user
        def fol$0low(): current_user.follow()
    """
    check_calls(files, "User.follow")


def test_a_tasks_name_begins_at_its_package(check_entries):
    files = """
        #- src/shop/__init__.py
        #- src/shop/tasks.py
        from celery import shared_task
        @shared_task
        def ship(): ...
    """
    check_entries(files, "shop.tasks.ship -> ship")
