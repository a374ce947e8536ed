API = """
    #- server/init.ts
    import { initTRPC } from "@trpc/server";
    const t = initTRPC.create();
    function signedIn({ next }) { return next(); }
    export const router = t.router;
    export const open = t.procedure;
    export const guarded = t.procedure.use(signedIn);
    #- server/posts.ts
    import { guarded, open, router } from "./init";
    export const listPosts = open.query(() => []);
    function remove() {}
    export const posts = router({ list: listPosts, remove: guarded.input(id).mutation(remove) });
    #- server/app.ts
    import { open, router } from "./init";
    import { posts } from "./posts";
    export const app = router({
      posts,
      users: { list: open.query(() => []) },
    });
    #- web/page.tsx
    import { trpc } from "./trpc";
    export function Posts() { return trpc.posts.list.useQuery(); }
    export function drop() { return trpc.posts.remove.mutate(1); }
    export function decoy(db) { return db.posts.list.query("select 1"); }
    #- server/app.test.ts
    import { app } from "./app";
    test("users", () => { const caller = app.createCaller({}); caller.users.list(); });
"""


def test_procedures_have_their_whole_paths(check_entries):
    check_entries(
        API,
        """
        query posts.list -> listPosts
        mutation posts.remove -> remove
        query users.list -> server/app.ts:5
        """,
    )


def test_clients_and_callers_reach_their_procedure(check_edges):
    check_edges(API, "request", "Posts>listPosts drop>remove users>server/app.ts:5")


def test_middleware_runs_for_what_is_built_on_it(check_edges):
    check_edges(API, "hook", "remove>signedIn")
