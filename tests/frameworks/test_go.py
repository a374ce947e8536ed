GIN = """
    #- go.mod
    module shop
    #- users/routes.go
    package users
    import "github.com/gin-gonic/gin"
    type Form struct { Name string `binding:"required"` }
    func Register(open, closed *gin.RouterGroup) {
        open.POST("/login", Login)
        closed.GET("/:id", Limit(), Show)
    }
    func Login(c *gin.Context) { var form Form; c.ShouldBindJSON(&form) }
    func Show(c *gin.Context) { var form Form; cache.Bind(&form) }
    func Auth() gin.HandlerFunc { return func(c *gin.Context) {} }
    func Limit() gin.HandlerFunc { return func(c *gin.Context) {} }
    #- main.go
    package main
    import ("github.com/gin-gonic/gin"; "shop/users")
    type server struct { engine *gin.Engine }
    func main() { (&server{engine: gin.Default()}).routes() }
    func (s *server) routes() {
        api := s.engine.Group("/api")
        open := api.Group("/open")
        api.Use(users.Auth())
        users.Register(open, api.Group("/users"))
        client.GET("/decoy", main)
    }
"""


def test_gin_follows_groups_into_functions(check_entries):
    check_entries(
        GIN,
        """
        POST /api/open/login -> Login
        GET /api/users/{id} -> Show
        main.go -> main
        """,
    )


def test_gin_runs_middleware_for_later_groups_only(check_edges):
    check_edges(GIN, "hook", "Show>Auth Show>Limit")


def test_gin_binds_a_struct(check_edges):
    check_edges(GIN, "schema", "Login>Form")


def test_a_table_driven_test_keeps_its_rows_apart(check_edges):
    check_edges(
        GIN
        + """
    #- main_test.go
    package main
    import "net/http/httptest"
    func TestByPosition(t *testing.T) {
        rows := []struct{ url, method string }{{"/api/users/1", "GET"}, {"/api/open/login", "GET"}}
        for _, row := range rows { httptest.NewRequest(row.method, row.url, nil) }
    }
    type row struct { verb, path string }
    func TestByName(t *testing.T) {
        for _, r := range map[string]row{"a": {path: "/api/open/login", verb: http.MethodPost}} {
            t.Run("", func(t *testing.T) { httptest.NewRequest(r.verb, r.path, nil) })
        }
    }
    """,
        "request",
        "TestByPosition>Show TestByName>Login",
    )


CHI = """
    #- main.go
    package app
    import ("net/http"; "github.com/go-chi/chi/v5")
    func run() {
        r := chi.NewRouter()
        r.Route("/items", func(r chi.Router) {
            r.With(paged).Get("/", list)
            r.Route("/{id:[0-9]+}", one)
        })
        r.Group(func(r chi.Router) {
            r.Use(auth)
            r.Mount("/admin", admin())
        })
        http.ListenAndServe(":80", r)
    }
    func one(r chi.Router) { r.Method(http.MethodPut, "/", http.HandlerFunc(put)) }
    func admin() http.Handler {
        r := chi.NewRouter()
        r.Get("/", home)
        return r
    }
    func list() {}
    func put() {}
    func home() {}
    func paged() {}
    func auth() {}
"""


def test_chi_follows_subrouters(check_entries):
    check_entries(CHI, "GET /items/ -> list\nPUT /items/{id}/ -> put\nGET /admin/ -> home")


def test_chi_keeps_middleware_to_its_group(check_edges):
    check_edges(CHI, "hook", "list>paged home>auth")


MUX = """
    #- main.go
    package app
    import "net/http"
    type files struct{}
    func (files) ServeHTTP() {}
    func api() (http.Handler, error) {
        mux := http.NewServeMux()
        mux.HandleFunc("GET /items/{id}", item)
        mux.Handle("POST /items/{$}", audit(create()))
        return auth(mux), nil
    }
    func run() {
        root := http.NewServeMux()
        inner, _ := api()
        root.Handle("/v1/", http.StripPrefix("/v1", inner))
        root.Handle("example.com/files/{path...}", files{})
        http.HandleFunc("/debug", item)
        bus.Handle("/decoy", item)
        (&http.Server{Handler: root}).ListenAndServe()
    }
    func item() {}
    func create() http.HandlerFunc { return func() {} }
    func auth(next http.Handler) http.Handler { return nil }
    func audit(next http.Handler) http.Handler { return nil }
"""


def test_serve_mux_reads_methods_and_stripped_prefixes(check_entries):
    check_entries(
        MUX,
        """
        GET /v1/items/{id} -> item
        POST /v1/items/ -> create
        /files/{path*} -> files.ServeHTTP
        /debug -> item
        """,
    )


def test_what_wraps_a_handler_or_a_mux_is_its_middleware(check_edges):
    check_edges(MUX, "hook", "item>auth create>auth create>audit")


def test_a_server_type_hands_requests_to_its_router(check_edges, check_entries):
    files = """
        #- a.go
        package a
        import "net/http"
        type server struct { mux *http.ServeMux }
        func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }
        func run() {
            s := &server{mux: http.NewServeMux()}
            s.mux.Handle("/page", page(trim))
            http.ListenAndServe(":80", logged(s))
        }
        func page(edit func(string) string) http.Handler { return nil }
        func trim(text string) string { return text }
        func logged(next http.Handler) http.Handler { return nil }
    """
    check_entries(files, "/page -> page")
    check_edges(files, "hook", "page>logged")


def test_gorm_runs_the_hooks_of_the_model(check_edges):
    files = """
        #- a.go
        package a
        import "gorm.io/gorm"
        type User struct { gorm.Model }
        type Form struct {}
        func (u *User) BeforeCreate() {}
        func (u *User) BeforeUpdate() {}
        func add(db *gorm.DB) { db.Create(&User{}) }
        func edit(db *gorm.DB, u User) { db.Model(&u).Where("a").Updates(Form{}) }
        func list(db *gorm.DB) { var all []User; db.Find(&all) }
        func other() { files.Create(&Form{}) }
    """
    check_edges(files, "event", "add>User.BeforeCreate edit>User.BeforeUpdate")
    check_edges(files, "schema", "add>User edit>User list>User")
