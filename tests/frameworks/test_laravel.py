HTTP = r"""
    #- bootstrap/app.php
    <?php use Illuminate\Foundation\Application;
    return Application::configure()
        ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php')
        ->withMiddleware(function ($m) {
            $m->alias(['can' => App\Can::class]);
            $m->api(append: [App\Throttle::class]);
        });
    #- routes/web.php
    <?php use App\{PostController, NoteController};
    Route::prefix('admin')->name('admin.')->middleware('can:edit')->group(function () {
        Route::controller(PostController::class)->group(function () {
            Route::get('posts/{page?}', 'index')->name('posts');
        });
    });
    Route::match(['put', 'post'], 'notes', 'NoteController@store');
    foreach (['old' => 'NoteController@edit'] as $path => $action) Route::get("v1/$path", $action);
    #- routes/api.php
    <?php
    Route::apiResource('posts.notes', App\NoteController::class)->except('store');
    #- app/Http.php
    <?php namespace App;
    class Can { function handle() {} }
    class Throttle { function handle() {} }
    class NoteRequest extends FormRequest { function rules() {} }
    class PostController {
        function index() { $post = new Post; return view('posts.list', compact('post')); }
    }
    class NoteController {
        function __construct() { $this->middleware('can')->only('store'); }
        function store(NoteRequest $request) {}
        function show() {}
        function edit() {}
    }
"""

MODELS = r"""
    #- app/Models.php
    <?php namespace App;
    use Illuminate\Database\Eloquent\{Model, Builder};
    use Illuminate\Database\Eloquent\Relations\HasMany;
    class Post extends Model {
        protected $fillable = ['title'];
        static function booted() { static::observe(Audit::class); }
        function author() { return $this->belongsTo(User::class); }
        function scopeHot(Builder $query) {}
        function getShortTitleAttribute() {}
        function rank() {}
        function greet() {}
    }
    class User extends Model {
        function posts(): HasMany { return $this->hasMany(Post::class); }
        function greet() {}
        function rank() {}
    }
    class Audit { function created() {} function deleted() {} }
"""


def test_routes(check_entries):
    check_entries(
        HTTP,
        """
        GET /admin/posts -> PostController.index
        GET /admin/posts/{page} -> PostController.index
        GET /v1/old -> NoteController.edit
        PUT|POST /notes -> NoteController.store
        GET /api/posts/{post}/notes/{note} -> NoteController.show
        """,
    )


def test_middleware_and_form_requests(check_edges):
    check_edges(
        HTTP,
        "hook",
        """
        PostController.index>Can.handle NoteController.store>Can.handle
        NoteController.show>Throttle.handle
        """,
    )
    check_edges(HTTP, "schema", "NoteController.store>NoteRequest.rules")


def test_feature_tests_ask_by_url_and_by_name(check_edges):
    check_edges(
        HTTP
        + """
    #- tests/PostTest.php
    <?php
    class PostTest extends TestCase {
        function getAs($url) {}
        function byName() { $this->get(route('admin.posts')); }
        function byHelper() { $this->getAs('api/posts/1/notes/2'); }
        function astray() { $this->delete('/notes'); }
    }
    """,
        "request",
        "PostTest.byName>PostController.index PostTest.byHelper>NoteController.show",
    )


def test_a_view_is_given_its_variables(check_edges, check_calls):
    views = """
    #- resources/views/posts/list.blade.php
    {{ $post->ra$0nk() }}
    #- resources/views/notes/list.blade.php
    A decoy.
    """
    files = HTTP + MODELS + views
    check_edges(files, "template", "PostController.index>resources/views/posts/list.blade.php:1")
    check_calls(files, "Post.rank")


def test_relations_scopes_and_accessors(check_calls):
    check_calls(
        MODELS
        + """
    #- app/feed.php
    <?php namespace App;
    function fe$0ed() {
        foreach (User::find(1)->posts()->hot()->get() as $x) { $x->rank(); $x->short_title; }
        Post::factory()->create()->author->greet();
    }
    """,
        "User.posts Post.scopeHot Post.rank Post.getShortTitleAttribute Post.author User.greet",
    )


def test_saving_runs_observers(check_edges):
    files = f"{MODELS}    #- app/add.php\n    <?php function add() {{ App\\Post::create([]); }}"
    check_edges(files, "hook", "add>Audit.created")
    check_edges(files, "schema", "add>Post.fillable")


SERVICES = r"""
    #- app/Services.php
    <?php namespace App;
    use Illuminate\Support\Facades\Facade;
    interface Store { function keep(); }
    class Disk implements Store { function keep() {} }
    class Cloud implements Store { function keep() {} }
    class Files extends Facade { static function getFacadeAccessor() { return 'files'; } }
    class Provider {
        public $singletons = ['files' => Cloud::class];
        protected $listen = [Paid::class => [Thank::class], Lost::class => [Mourn::class]];
        function register() { $this->app->bind(Store::class, fn () => new Disk); }
    }
    class Paid {}
    class Lost {}
    class Thank { function handle() {} }
    class Mourn { function handle() {} }
    class Ship implements ShouldQueue { function handle() {} }
    class Sweep extends Command { public $signature = 'shop:sweep {--a}'; function handle() {} }
    function p$0ay() {
        event(new Paid); Ship::dispatch(); Artisan::call('shop:sweep'); Files::keep();
        config('shop.tax.rate');
    }
    #- routes/console.php
    <?php Schedule::command('shop:sweep')->daily();
    #- config/shop.php
    <?php return [
        'rate' => 1,
        'tax' => [
            'rate' => 2,
        ],
    ];
"""


def test_the_container(check_edges, check_calls):
    check_edges(SERVICES, "injection", "Store>Disk Store.keep>Disk.keep")
    check_calls(SERVICES, "Cloud.keep")


def test_events_jobs_commands_and_settings(check_entries, check_edges):
    check_entries(
        SERVICES,
        """
        Paid -> Thank.handle
        Lost -> Mourn.handle
        Ship -> Ship.handle
        artisan shop:sweep -> Sweep.handle
        scheduled daily -> Sweep.handle
        """,
    )
    check_edges(SERVICES, "event", "pay>Thank.handle pay>Ship.handle pay>Sweep.handle")
    check_edges(SERVICES, "setting", "pay>config/shop.php:4")
