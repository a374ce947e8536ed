CONTROLLERS = """
    #- app/controllers/application_controller.rb
    class ApplicationController < ActionController::Base
      before_action :log_in
      def log_in; end
    end
    #- app/controllers/posts_controller.rb
    class PostsController < ApplicationController
      skip_before_action :log_in, only: :index
      before_action :load_post, only: %i[show]
      def index; end
      def show; end
      def vote = render(:show)
      private
      def load_post = @post = Post.find(1)
    end
    #- app/controllers/api/posts_controller.rb
    class API::PostsController < ActionController::API
      def index; end
      def drafts; end
    end
    #- app/controllers/notes_controller.rb
    class NotesController < ActionController::API
      def create; end
      def destroy; end
    end
    #- config/routes.rb
    Rails.application.routes.draw do
      root "posts#index"
      concern :noted do
        resources :notes, shallow: true
      end
      resources :posts, only: :show, concerns: :noted do
        member { post :vote }
      end
      get "/old(/:page)" => "posts#index"
      get "/gone", to: redirect("/")
      draw :api
    end
    #- config/routes/api.rb
    scope "/v1" do
      namespace :api do
        resources :posts do
          get :drafts, on: :collection
        end
      end
    end
"""

MODELS = """
    #- app/models/post.rb
    class Post < ApplicationRecord
      belongs_to :author, class_name: "User"
      validates :title, presence: true
      before_create :stamp
      after_destroy :mourn
      scope :hot, -> { where(hot: true) }
      def stamp = title
      def mourn; end
      def rank; end
      def greet; end
    end
    #- app/models/user.rb
    class User < ApplicationRecord
      has_many :posts
      has_many :peers, through: :posts, source: :author
      def greet; end
      def rank; end
    end
    #- db/schema.rb
    ActiveRecord::Schema.define do
      create_table "users" do |t|
        t.string "title"
      end
      create_table "posts" do |t|
        t.string "title"
      end
    end
"""


def test_routes(check_entries):
    check_entries(
        CONTROLLERS,
        """
        GET / -> PostsController.index
        GET /old -> PostsController.index
        GET /old/{page} -> PostsController.index
        GET /posts/{id} -> PostsController.show
        POST /posts/{id}/vote -> PostsController.vote
        POST /posts/{post_id}/notes -> NotesController.create
        DELETE /notes/{id} -> NotesController.destroy
        GET /v1/api/posts -> PostsController.index
        GET /v1/api/posts/drafts -> PostsController.drafts
        """,
    )


def test_filters_are_inherited_limited_and_skipped(check_edges):
    check_edges(
        CONTROLLERS,
        "hook",
        """
        PostsController.show>ApplicationController.log_in
        PostsController.show>PostsController.load_post
        PostsController.vote>ApplicationController.log_in
        """,
    )


VIEWS = """
    #- app/views/posts/show.html.erb
    <%= render "byline" %>
    #- app/views/posts/_byline.html.erb
    <%= shout(@post.ra$0nk) %>
    #- app/views/notes/show.html.erb
    A decoy.
    #- app/helpers/text_helper.rb
    module TextHelper
      def shout(text); end
    end
"""


def test_views(check_edges):
    check_edges(
        CONTROLLERS + VIEWS,
        "template",
        """
        PostsController.show>app/views/posts/show.html.erb:1
        PostsController.load_post>app/views/posts/show.html.erb:1
        PostsController.vote>app/views/posts/show.html.erb:1
        app/views/posts/show.html.erb:1>app/views/posts/_byline.html.erb:1
        """,
    )


def test_a_view_sees_helpers_and_what_the_action_sets(check_calls):
    check_calls(CONTROLLERS + MODELS + VIEWS, "TextHelper.shout Post.rank")


def test_specs_ask_by_url_by_helper_and_by_action(check_edges):
    check_edges(
        CONTROLLERS
        + """
    #- test/posts_controller_test.rb
    class PostsControllerTest < ActionController::TestCase
      def by_url = get("/posts/1.json")
      def by_helper = post(vote_post_path(1))
      def by_action = get(:index)
      def astray = get("/gone")
    end
    """,
        "request",
        """
        PostsControllerTest.by_url>PostsController.show
        PostsControllerTest.by_helper>PostsController.vote
        PostsControllerTest.by_action>PostsController.index
        """,
    )


def test_associations_scopes_and_finders(check_calls):
    check_calls(
        MODELS
        + """
    #- app/services/feed.rb
    def fe$0ed
      User.find(1).posts.hot.order(:id).each { |x| x.rank }
      User.first.peers.last.greet
    end
    """,
        "Post.hot Post.rank User.greet",
    )


def test_saving_runs_callbacks_and_rests_on_the_schema(check_edges):
    files = f"{MODELS}    #- app/add.rb\n    def add = User.first.posts.create!"
    check_edges(files, "hook", "add>Post.stamp")
    check_edges(
        files, "schema", "add>app/models/post.rb:3 add>db/schema.rb:5 Post.stamp>db/schema.rb:6"
    )


def test_factories_and_described_classes(check_calls):
    check_calls(
        MODELS
        + """
    #- spec/factories.rb
    FactoryBot.define do
      factory :writer, class: "User" do
        factory(:editor) {}
      end
    end
    #- spec/post_spec.rb
    describe Post do
      it "ran$0ks" do
        subject.rank
        described_class.hot
        create(:editor).greet
      end
    end
    """,
        "Post.rank Post.hot User.greet",
    )


JOBS = """
    #- app/jobs.rb
    class PingJob < ApplicationJob
      def perform; end
    end
    class PongJob < ApplicationJob
      def perform; end
    end
    class NewsMailer < ApplicationMailer
      def digest; end
    end
    def no$0tify
      PingJob.set(wait: 1).perform_later
      NewsMailer.with(a: 1).digest.deliver_later
      Rails.configuration.x.limit
    end
    #- lib/tasks/news.rake
    namespace :news do
      task(send: :environment) { notify }
    end
    #- config/application.rb
    config.limit = 1
    config.x.limit = 2
"""


def test_jobs_mails_tasks_and_settings(check_entries, check_edges, check_calls):
    check_entries(
        JOBS, "PingJob -> PingJob.perform\nPongJob -> PongJob.perform\nrake news:send -> task send"
    )
    check_edges(JOBS, "event", "notify>PingJob.perform")
    check_edges(JOBS, "setting", "notify>config/application.rb:2")
    check_calls(JOBS, "NewsMailer.digest")


def test_names_of_routes_on_a_singular_resource_and_in_a_collection(check_edges):
    files = """
        #- config/routes.rb
        Rails.application.routes.draw do
          resource(:search, only: []) { get :advanced }
          resources :gems, only: [] do
            collection { namespace(:transfer) { get "users", to: "/gems#users" } }
          end
        end
        #- app/controllers/searches_controller.rb
        class SearchesController < ApplicationController
          def advanced; end
        end
        #- app/controllers/gems_controller.rb
        class GemsController < ApplicationController
          def users; end
        end
        #- test/pages_test.rb
        class PagesTest < ActionDispatch::IntegrationTest
          def test_search = get(advanced_search_path)
          def test_users = get(users_transfer_gems_path)
        end
    """
    expect = "PagesTest.test_search>SearchesController.advanced"
    check_edges(files, "request", f"{expect} PagesTest.test_users>GemsController.users")


ACCOUNTS = """
    #- config/routes.rb
    Rails.application.routes.draw do
      resource :account, only: [:new], path_names: { new: "join" }
      get "/me" => "accounts#edit", as: "me"
      patch "/me" => "accounts#update", as: "edit_me"
    end
    #- app/controllers/accounts_controller.rb
    class AccountsController < ApplicationController
      def new; end
      def edit; end
      def update; end
    end
    #- test/pages_test.rb
    class PagesTest < ActionDispatch::IntegrationTest
      def test_me = get(edit_me_path)
      def test_join = get("/account/join")
    end
"""


def test_a_name_stands_for_a_path_and_an_actions_word_may_be_replaced(check_edges):
    expect = "PagesTest.test_me>AccountsController.edit PagesTest.test_join>AccountsController.new"
    check_edges(ACCOUNTS, "request", expect)
