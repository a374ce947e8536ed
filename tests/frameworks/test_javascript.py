def test_prisma_leads_to_the_model(check_edges):
    files = """
        #- prisma/schema.prisma
        model TeamUser {
          id Int @id
        }
        model Post {
          id Int @id
        }
        #- a.ts
        function members(tx) { return tx.teamUser.findMany() }
        function drop(id) { return db.post.delete({ where: { id } }) }
        function decoy(id) { return api.post.delete(id) }
    """
    check_edges(files, "schema", "members>prisma/schema.prisma:1 drop>prisma/schema.prisma:4")


def test_a_schema_defines_variables_of_its_own_package(check_edges):
    files = """
        #- api/package.json
        {}
        #- api/env.ts
        const schema = z.object({
          PORT: z.string(),
        });
        export const env = schema.parse(process.env);
        #- api/a.ts
        function listen() { return process.env.PORT }
        #- web/a.ts
        function decoy() { return process.env.PORT }
    """
    check_edges(files, "setting", "listen>api/env.ts:2")


def test_an_event_stays_on_its_emitter(check_edges):
    files = """
        #- a.js
        import { EventEmitter } from 'events';
        export const orders = new EventEmitter(), mail = new EventEmitter();
        class Task extends EventEmitter { stop() { this.emit('end') } }
        class Copy extends Task { run() { this.emit('done') } }
        class Move extends Task {}
        function ship() {}
        function log() {}
        function clean() {}
        orders.on('done', ship);
        mail.on('done', log);
        new Move().on('done', log);
        new Move().on('end', clean);
        #- b.js
        import { orders } from './a';
        function pay() { orders.emit('done') }
    """
    check_edges(files, "event", "pay>ship Task.stop>clean")


def test_a_job_goes_to_the_worker_of_its_queue(check_edges, check_entries):
    files = """
        #- a.js
        import { Queue, Worker } from 'bullmq';
        const mail = new Queue('mail'), seen = new Set('mail');
        function send() {}
        function resize() {}
        new Worker('mail', send);
        new Worker('images', resize);
        function invite() { mail.add('invite', {}) }
        function decoy() { seen.add('invite') }
    """
    check_edges(files, "event", "invite>send")
    check_entries(files, "mail -> send\nimages -> resize")


CONTEXT = """
    #- auth.jsx
    export const Auth = createContext(null), Theme = createContext(null);
    export function Session() {
      function login() {}
      const value = useMemo(() => ({ login }), []);
      return <Auth.Provider value={value} />;
    }
    export function Dark() { return <Theme value={{ login() {} }} /> }
    export function useAuth() { return useContext(Auth) }
    export function useTheme() { return useContext(Theme) }
    #- page.jsx
    import { useAuth } from './auth';
    function Pa$0ge() { useAuth().login() }
"""


def test_a_context_leads_to_its_provider(check_edges):
    check_edges(CONTEXT, "injection", "useAuth>Session useTheme>Dark")


def test_a_context_has_the_value_that_is_provided(check_calls):
    check_calls(CONTEXT, "useAuth login")


def test_stores_have_their_actions(check_calls):
    check_calls(
        """
        #- stores.ts
        import { create } from 'zustand';
        import { defineStore } from 'pinia';
        class User { reset() {} }
        export const useCart = create<any>()(persist((set) => ({
          user: new User(), add: () => {}, clear() {}, reset() {},
        })));
        export const useTabs = defineStore('tabs', { actions: { open() {}, add() {} } });
        export const useMenu = defineStore('menu', () => { function show() {} return { show } });
        #- a.ts
        import { useCart, useMenu, useTabs } from './stores';
        function u$0se() {
          useCart((state) => state.add)();
          useCart((state) => state.user).reset();
          useCart.getState().clear();
          useTabs().open();
          useMenu().show();
        }
        """,
        "add User.reset clear open show",
    )


def test_a_dispatch_runs_its_reducers(check_edges):
    files = """
        #- cart.js
        export const load = createAsyncThunk('load', async () => {});
        const cart = createSlice({
          reducers: { add(state) {}, clear(state) {} },
          extraReducers: (builder) => builder.addCase(load.fulfilled, loaded),
        });
        const tabs = createSlice({ reducers: { add: opened } });
        function loaded() {}
        function opened() {}
        export const { add } = cart.actions;
        #- a.js
        import { add, load } from './cart';
        function buy() { const send = useDispatch(); send(add(1)) }
        function decoy() { log(add(1)) }
        function start(store) { store.dispatch(load()) }
    """
    check_edges(files, "event", "buy>add start>loaded")


def test_an_endpoint_and_its_hook_ask_for_a_route(check_edges):
    files = """
        #- server.js
        const app = require('express')();
        function list() {}
        function add() {}
        app.get('/api/items', list).post('/api/items', add);
        #- api.js
        const api = createApi({ endpoints: (build) => ({
          addItem: build.mutation({ query: (body) => ({ url: 'items', method: 'POST', body }) }),
        }) });
        export const { useAddItemMutation } = api;
    """
    check_edges(files, "request", "query>add useAddItemMutation>add")


QUERIES = """
    #- a.js
    class Item { price() {} }
    function save() {}
    const useItem = (id) => useQuery({ queryKey: ['items', id], queryFn: async () => new Item() })
    function useUser() { return useQuery({ queryKey: ['users'] }) }
    function useSave() { return useMutation({ mutationFn: save }) }
    function ed$0it(client) {
      useItem().data.price();
      useSave().mutate();
      client.invalidateQueries({ queryKey: ['items'] });
    }
"""


def test_a_query_has_what_its_function_gives(check_calls):
    check_calls(QUERIES, "useItem Item.price useSave save")


def test_a_key_refreshes_the_queries_that_begin_with_it(check_edges):
    check_edges(QUERIES, "event", "edit>useItem")


def test_a_hook_runs_before_the_tests_of_its_suite(check_edges):
    files = """
        #- a.test.js
        beforeAll(() => {});
        describe('a', () => {
          beforeEach(() => {});
          it('first', () => {});
        });
        describe('b', () => {
          it.each([1])('second', () => {});
        });
    """
    check_edges(files, "hook", "first>a.test.js:1 first>a.test.js:3 second>a.test.js:1")
