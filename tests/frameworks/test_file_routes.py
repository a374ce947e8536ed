NEXT = """
    #- web/next.config.js
    const region = process.env.REGION;
    module.exports = { basePath: '/shop', env: { region } };
    #- web/src/middleware.ts
    export function middleware() {}
    export const config = { matcher: ['/((?!api|_next).*)', '/api/admin/:rest*'] };
    #- web/src/app/(store)/layout.tsx
    export default function Frame() {}
    #- web/src/app/(store)/items/[id]/page.tsx
    export default function Item() { return process.env.region }
    #- web/src/app/(store)/@modal/(.)items/[id]/page.tsx
    export default function Intercepted() {}
    #- web/src/app/_draft/page.tsx
    export default function Draft() { return user.region }
    #- web/src/app/api/items/[id]/route.ts
    import { guarded } from '../../../guard';
    export async function GET() {}
    export const DELETE = guarded(async () => {});
    function change() {}
    export { change as PUT };
    function POST() {}
    #- web/src/app/guard.ts
    export const guarded = (run) => (request) => run(request);
    #- web/src/app/actions.ts
    'use server';
    export async function save() {}
    function helper() {}
    #- web/src/pages/api/admin/[...rest].ts
    export default function admin() {}
    #- other/app/decoy/route.ts
    export function GET() {}
"""


def test_next_routes_are_the_places_of_their_files(check_entries):
    check_entries(
        NEXT,
        """
        GET /shop/items/{id} -> Item
        GET /shop/api/items/{id} -> GET
        DELETE /shop/api/items/{id} -> DELETE
        PUT /shop/api/items/{id} -> change
        /shop/api/admin/{rest*} -> admin
        server action save -> save
        """,
    )


def test_next_middleware_keeps_to_its_matchers(check_edges):
    check_edges(NEXT, "hook", "Item>middleware Item>Frame admin>middleware DELETE>guarded")


def test_next_settings_lead_to_the_configuration(check_edges):
    check_edges(NEXT, "setting", "Item>region")


def test_only_a_visit_asks_for_a_page(check_edges):
    check_edges(
        NEXT
        + """
    #- web/src/client.ts
    function load(id) { return api.get(`/items/${id}`) }
    function browse(page) { return page.goto('/shop/items/1') }
    """,
        "request",
        "load>GET browse>Item",
    )


NUXT = """
    #- nuxt.config.ts
    export default defineNuxtConfig({ runtimeConfig: {
      site: 'private',
      public: { site: 'public' },
    } })
    #- server/api/items/[id].delete.ts
    export default defineEventHandler(() => {})
    #- server/routes/feed.xml.ts
    export default defineEventHandler(() => {})
    #- server/middleware/log.ts
    export default defineEventHandler(() => {})
    #- server/utils/site.ts
    export function site() { const config = useRuntimeConfig(); return config.public.site }
    export function decoy(config) { return config.site }
    #- app/middleware/auth.ts
    export default function auth() {}
    #- app/pages/[[lang]]/index.vue
    <script setup>definePageMeta({ middleware: 'auth' })</script>
"""


def test_nuxt_has_server_routes_and_pages(check_entries):
    check_entries(
        NUXT,
        """
        DELETE /api/items/{id} -> server/api/items/[id].delete.ts:1
        /feed.xml -> server/routes/feed.xml.ts:1
        GET / -> app/pages/[[lang]]/index.vue:1
        GET /{lang} -> app/pages/[[lang]]/index.vue:1
        """,
    )


def test_nuxt_keeps_the_middleware_of_pages_and_of_the_server_apart(check_edges):
    check_edges(
        NUXT,
        "hook",
        """
        server/api/items/[id].delete.ts:1>server/middleware/log.ts:1
        server/routes/feed.xml.ts:1>server/middleware/log.ts:1
        app/pages/[[lang]]/index.vue:1>auth
        """,
    )


def test_nuxt_settings_are_told_apart_by_their_whole_path(check_edges):
    check_edges(NUXT, "setting", "site>nuxt.config.ts:3")


SVELTE = """
    #- svelte.config.js
    export default {};
    #- src/hooks.server.ts
    function session() {}
    export const handle = sequence(session);
    #- src/routes/(app)/+layout.server.ts
    export const load = () => {};
    #- src/routes/(app)/items/[id=integer]/+page.server.ts
    export function load() {}
    export const actions = { like: async () => {} };
    #- src/routes/api/+server.ts
    export function POST() {}
    #- src/routes/api/helper.ts
    export function GET() {}
"""


def test_sveltekit_has_loaders_actions_and_endpoints(check_entries):
    check_entries(
        SVELTE,
        """
        GET /items/{id} -> load
        POST /items/{id}?/like -> like
        POST /api -> POST
        """,
    )


def test_sveltekit_runs_hooks_and_layouts(check_edges):
    check_edges(SVELTE, "hook", "load>session load>load like>session POST>session")


def test_nitro_by_itself_serves_the_folders_at_its_root(check_entries):
    files = """
        #- proxy/nitro.config.ts
        export default defineNitroConfig({});
        #- proxy/routes/ping.get.ts
        export default function ping() {}
        #- site/nuxt.config.ts
        export default defineNuxtConfig({});
        #- site/api/client.ts
        export default function client() {}
    """
    check_entries(files, "GET /ping -> ping")
