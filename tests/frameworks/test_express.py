EXPRESS = """
    #- auth.js
    exports.signedIn = function (req, res, next) {};
    exports.role = (name) => (req, res, next) => {};
    exports.audit = (req, res, next) => {};
    exports.failed = (error, req, res, next) => {};
    exports.safely = (run) => (req, res, next) => run(req, res).catch(next);
    #- users.js
    const { role, safely } = require('./auth');
    const router = require('express').Router();
    const show = safely(async (req, res) => {});
    function drop(req, res) {}
    router.route('/:id').get(show).delete([role('admin')], drop);
    module.exports = router;
    #- items.ts
    import { Router } from 'express';
    function item() {}
    export default Router().get('/:id(\\\\d+)', item);
    #- health.js
    module.exports = (server) => {
      server.get(['/up', '/ready'], (req, res) => {});
    };
    #- orders.ts
    import express, { Router } from 'express';
    export class Orders {
      routes(): Router {
        const router = express.Router();
        router.post('/', this.place.bind(this));
        return router;
      }
      place() {}
    }
    #- app.js
    const web = require('express');
    const auth = require('./auth');
    import items from './items';
    import { Orders } from './orders';
    const app = web();
    require('./health')(app);
    app.use('/users', auth.audit);
    const api = [{ at: '/users', to: require('./users') }, { at: '/items', to: items }];
    api.forEach(({ at, to }) => app.use(at, to));
    app.use(auth.signedIn);
    app.use('/orders', new Orders().routes());
    app.use('/orders', auth.failed);
    app.get('/unknown', auth.safely(plugins.handler));
    app.get(/feed/, (req, res) => {});
    cache.get('/decoy', (error, value) => {});
"""


def test_routes_are_followed_through_modules_factories_and_tables(check_entries):
    check_entries(
        EXPRESS,
        """
        GET /users/{id} -> show
        DELETE /users/{id} -> drop
        GET /items/{id} -> item
        GET /up -> health.js:2
        GET /ready -> health.js:2
        POST /orders/ -> Orders.place
        """,
    )


def test_middleware_runs_for_its_path_and_for_what_is_added_after_it(check_edges):
    check_edges(
        EXPRESS,
        "hook",
        "show>audit show>safely drop>audit drop>role Orders.place>signedIn Orders.place>failed",
    )


def test_each_row_of_a_test_asks_for_its_own_route(check_edges):
    check_edges(
        EXPRESS
        + """
    #- app.test.js
    describe('api', () => {
      it.each([{ method: 'GET', url: '/items/1' }, { method: 'POST', url: '/users/1' }])(
        'rows', ({ method, url }) => fetch(url, { method }));
      test.concurrent('drops', { timeout: 9 }, () => request(app).delete('/users/1'));
    });
    """,
        "request",
        "rows>item drops>drop",
    )


def test_a_router_that_only_a_test_mounts_still_has_its_routes(check_entries):
    check_entries(
        """
        #- a.js
        import express from 'express';
        export const router = express.Router().get('/a', function a() {});
        #- a.test.js
        import express from 'express';
        import { router } from './a';
        express().use('/test', router);
        """,
        "GET /a -> a.js:2",
    )


def test_every_caller_of_a_helper_asks_for_its_url(check_edges):
    callers = "".join(
        f"""
    #- web/form{n}.ts
    import {{ useSave }} from './save';
    function form{n}() {{ useSave('/orders') }}"""
        for n in range(8)
    )
    helper = """
    #- web/save.ts
    export function useSave(path: string) { return ($fetch as any)(path, { method: 'POST' }) }"""
    expect = " ".join(f"form{n}>Orders.place" for n in range(8))
    check_edges(EXPRESS + helper + callers, "request", expect)


def test_a_handler_without_a_name_is_the_focus_as_a_whole(cli, tree):
    tree.add("""
        #- app.js
        const app = require('express')();

        app.get('/a', (req, res) => {
          const first = 1;

          res.send(first);
        });
        #- client.js
        function load() { return fetch('/a') }
        #- app.test.js
        it('gets it', () => request(app).get('/a'));
    """)
    focus, *others = cli.json("context", "app.js:6")["items"]
    assert (focus["metadata"]["startLine"], focus["metadata"]["endLine"]) == (3, 7)
    assert [i["metadata"]["label"] for i in others if i["role"] == "entry"] == ["GET /a"]
    assert {"load", "gets it"} <= {i["metadata"]["name"] for i in others}
