use super::*;

/// Checks `judge` on cases separated by `|`.
fn check(judge: impl Fn(&str) -> bool, yes: &str, no: &str) {
    let cases = |list: &str, expected| {
        list.split('|').map(|case| (case.trim().to_owned(), expected)).collect::<Vec<_>>()
    };
    let mut wrong = [cases(yes, true), cases(no, false)].concat();
    wrong.retain(|(case, expected)| judge(case) != *expected);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn titles() {
    check(
        is_imperative,
        "Stream logs | Slow down playback | Report progress | Demand payment
        | Pause deliveries | List open issues | Get status | Check build status | View history | Search code
        | Re-run a workflow | Unarchive project | Bulk delete rows | Permanently erase a disk | Cherry-pick commits
        | File a bug | Issue a refund | Star repository | Tag image | Comment on an issue | Sign in | Log out
        | Roll back the release | Deduplicate contacts | Vectorize text | Frobnicate the widget | getUserProfile
        | create_invoice | [Beta] Export results | Pods: Delete | 🚀 Deploy service | Add/remove labels | Echo
        | Search user history | Book a room | Address the review | Process payment | Access a secret | List tools
        | Call a tool | Update settings | Dry-run a migration | Look up a word | Fine-tune model | Reindex documents
        | Query database | Schedule meeting | Merge pull request | Focus window | Bring to front | Ping host
        | Transfer ownership | Embed text | Feed the cat | Speed up playback | Set up billing | 列出文件
        | Search logs | Query metrics | Call API | Deploy API | Get manager | Book appointment | Email customer
        | Build container | Review application | Cache: Clear | Backtest strategy | Untag photo | Caption image
        | Top up a wallet | Top up wallet | Write file | List operations | Read settings | Test connection | Track shipment | Log workout",
        "Slow queries | Webhook deliveries | File ranking | Ranked files | Session creation | Listing files | Lists the files
        | Search results | Build status | Commit history | Release notes | List of users | Echo tool | Export tool
        | User profile | Issue details | Project settings | Weather forecast | Pull request reviews | Branch list
        | Current time | New issue | All repositories | The weather | My tasks | Deleting a user | Created items
        | Directory tree | Database query | Code search | Image generator | Repository search | Order management
        | Test runner | Status | Calculator | Daily report | What time is it | About the server | Git diff
        | Page content | Table schema | Account balance | Team members | Unread messages | Reply-to address
        | user_profile | Kubernetes pods | Available models | Audit log | Rate limit status | Files in a folder
        | Is the site up | Recent changes | Version | Task creation | Details | Resource usage | Deployment logs
        | Document search | Email validation | Text to speech | Build log viewer | Chat completion | Build: Logs
        | Server: Log | Read operations on a bucket | Download manager | Cache size | Order status lookup
        | Credit card details | Test cases | Default branch | Query optimizer | Schedule overview | Work order",
    );
}

#[test]
fn a_title_that_reads_both_ways_is_judged_by_its_tool() {
    for (title, name, description, is_order) in [
        ("Review queue", "get_review_queue", "Returns the items that wait for a review.", false),
        ("Review queue", "review_queue", "Returns the review queue.", false),
        ("Review queue", "review_queue", "Reviews each item in the queue.", true),
        ("Search index statistics", "index_stats", "Returns the size of the index.", false),
        ("Search index statistics", "search_stats", "Searches the statistics.", true),
        ("Update user", "update_user", "Returns the updated user.", true),
        ("Get pull requests", "get_pull_requests", "Returns the open pull requests.", true),
        ("Update order status", "update_order_status", "Changes one by its id.", true),
        ("Report progress", "notify", "Reports progress in three steps.", true),
        ("Mail statement", "statement", "Sends the statement to a customer.", true),
        ("Open file", "open_file", "Returns the contents.", true),
        ("Say hello", "say_hello", "Returns a greeting.", true),
        ("Earliest slot", "slot", "Finds a free time.", false),
        ("Ticket escalation", "ticket_escalate", "Raises the priority.", false),
        ("Stock transfer", "transfer_stock", "Moves goods.", false),
        ("Print job", "print_job", "The pages that wait for a printer.", false),
        ("Delete event", "remove", "Takes it off the calendar.", true),
        ("Add schedule", "schedule", "Adds the schedule.", true),
    ] {
        assert_eq!(
            is_imperative_on(title, Context { name, description, writes: false }),
            is_order,
            "{description}"
        );
    }
}

#[test]
fn a_description_is_read_in_any_style() {
    let orders = [
        ("Load dataset", "load_dataset", "Reads a file into memory as a dataframe."),
        ("Profile query", "profile_query", "Executes the SQL and reports its cost."),
        ("Review code", "review_code", "Asks for a review of a piece of code."),
        ("Review pull request", "review_pull_request", "Submits a review on a pull request."),
        ("Check status", "check_status", "Whether the service is up."),
        ("Check availability", "check_availability", "Tells you whether a room is free."),
        ("List events", "gcal_list_events", "What is on the calendar between two dates."),
        ("Drop table", "drop_table", "Permanent removal of a table and its data."),
        ("Count words", "count_words", "The number of words in a text."),
        ("Book table", "book_table", "Use this to reserve a table."),
        ("Archive channel", "archive_channel", "A tool for archiving a channel."),
        ("Fill form", "pdf_fill_form", "Fill several fields."),
        ("Give feedback", "feedback", "Gives feedback on an essay."),
        ("Search wiki", "wiki", "Full-text search over the wiki."),
        ("Hot reload app", "hot_reload", "Injects changed code."),
        ("Convert time", "convert_time", "The same moment in another zone."),
    ];
    let others = [
        ("Bounce rate", "bounce_rate", "Share of sessions that viewed only one page."),
        ("Feed items", "rss_items", "The latest entries in an RSS feed."),
        ("Scroll depth", "scroll_depth", "How far down the page visitors get."),
        ("Report card", "get_report_card", "Use this to see a pupil's grades."),
        ("Code owners", "code_owners", "Tells you which teams own a path."),
        ("Alert rules", "alert_rules", "Fetch all configured alerting rules."),
        ("Link analytics", "link_stats", "Clicks, referrers and countries for a short URL."),
        ("Reply rate", "reply_rate", "Works out the share of emails that got an answer."),
    ];
    for (cases, is_order) in [(&orders[..], true), (&others[..], false)] {
        for &(title, name, description) in cases {
            let tool = Context { name, description, writes: false };
            assert_eq!(is_imperative_on(title, tool), is_order, "{title}");
        }
    }
}

#[test]
fn the_verb_of_a_description() {
    for (description, verb) in [
        ("Use this tool to delete a row.", "delete"),
        ("Lets you quickly rename a file.", "rename"),
        ("A tool that sends mail.", "send"),
        ("Useful for running tests.", "run"),
        ("Given an id, returns the order.", "return"),
        ("[Beta] Pauses or resumes delivery.", "pause"),
        ("Tells you who is on call.", "show"),
        ("Gives a user a role.", "give"),
        ("Work out the tax.", "compute"),
        ("Records that a user left.", "record"),
        ("Tasks that remain.", ""),
        ("Jobs waiting for a runner.", ""),
        ("Likes, shares and comments.", ""),
        ("The user's name.", ""),
        ("Use this to", ""),
        ("", ""),
    ] {
        assert_eq!(described::Described::by(description).verb(), verb, "{description}");
    }
}

#[test]
fn descriptions() {
    check(
        is_declarative,
        "Lists the files. | Queries the index. | Does a dry run. | Recursively searches a folder. | Files a bug.
        | This tool returns the time. | It deletes one row. | The endpoint accepts a URL. | Searches for users.
        | Given an id, returns the order. | [Beta] Creates a draft. | Deprecated. Removes a key. | Frobnicates the widget.
        | Re-runs failed jobs. | Gets/sets the mode. | Has the printer wake up. | Returns: the total. | Echoes its input.
        | Pauses or resumes delivery. | **Deletes** a file. | Logs in to the registry. | Can be used to merge branches.
        | Reports languages and sizes. | Summarises git history. | `grep` searches the tree. | Pins files to a session.
        | get_user returns profile data. | Backtests strategies on past prices. | If it exists, deletes the row.",
        "List the files. | Get a user. | Recursively search a folder. | Use this tool to fetch a page. | The current time.
        | A tool that returns the time. | Tool for creating issues. | Files in a folder. | Details of one order.
        | Status of the build. | Projects owned by the user. | Lists of users. | Listing of all pods. | Process the queue.
        | Access the vault. | Kubernetes pods in a namespace. | Recent updates for a project. | Given an id, return the order.
        | Analysis of a query. | Results for a search. | Statistics about the database. | Useful for finding files.
        | Address a comment. | News from the last week. | Create a file that holds the text. | Used to send mail. | TODO",
    );
}

#[test]
fn orders() {
    check(
        |later| first_order(&format!("Lists files. {later}")).is_some(),
        "Use this when the user asks. | You must pass an id. | Always call login first. | Do not guess. | Don't retry.
        | IMPORTANT: call get_id before this. | If it fails, try again. | Prefer search for large folders. | Never share it.
        | Only use it on small files. | Make sure the path exists. | Results are paged; pass the cursor for more.
        | The model should ask first. | Please confirm with the user. | For more, use list_all. | - Avoid wildcards
        | Call this before any write. | You need to log in first. | Set recursive to true for subfolders.
        | For folders use list_dir. | It is slow, so prefer the index. | To undo it, delete the row. | Obsolete: call v2.
        | Shows names only, use get_file for more. | It needs an id (ask the user for one). | Think before each call.",
        "Useful for finding files. | Returns at most 100. | One of id or name must be provided. | Never returns secrets.
        | Always returns JSON. | Use cases include audits. | Note that links are skipped. | Only works within the root.
        | It does not follow links. | Default is 10. | Set of tags per file. | Helpful when you need to find a file.
        | limit: how many to return | Start time is in UTC. | Requires admin rights. | Uses the index, e.g. Use counts.
        | For speed, results use a cache. | It can create, use and drop tables. | To save space, the list is cut.
        | - mode: use `fast` for speed | Fields: name, call count. | Links (never followed) are listed.",
    );
}

#[test]
fn booleans() {
    check(
        |name| negation(name).is_some(),
        "disable_cache | noVerify | skip-tests | excludeArchived | ignore_case | hideEmpty | dont_notify | do_not_track
        | without_history | omit_nulls | SUPPRESS_OUTPUT | insecureSkipTLSVerify | is_disabled | disabled | nocache
        | cache_disabled | prevent_overwrite | never_expire | is_not_public | bypassProxy | shouldSkipValidation
        | non_interactive | cache_off | turnOffLogging | opt_out | nowrap | excludes_drafts | ignoring_case
        | is_inactive | unverified | non_blocking | noclobber",
        "notify | node_only | normalize | note | notable | nonce | now | include_hidden | show_ignored | include_disabled
        | respect_gitignore | use_ignore_file | if_not_exists | dry_run | force | paused | recursive | skipper | unread
        | enabled | remove_source | exclusive | git_ignore | north | allow_no_match | failed_only | notifications
        | offline | one_off | sign_off | opt_in | notice | nothing | notes_only | none | nominate | novel | offset
        | non_profit | no_show | inbound | archive_inactive | unpaid_only | signed_off | undo",
    );
}

#[test]
fn fixes_change_every_verb_or_nothing() {
    let fixed = |fix: fn(&str) -> Option<crate::finding::Fix>, text: &str| {
        let mut text = text.to_owned();
        fix(&text.clone())?
            .into_iter()
            .rev()
            .for_each(|(range, word)| text.replace_range(range, &word));
        Some(text)
    };
    let cases = [
        ("List the files. Use it often.", Some("Lists the files. Use it often.")),
        ("Create, update or delete a row", Some("Creates, updates or deletes a row")),
        (
            "Recursively search a tree and return the matches.",
            Some("Recursively searches a tree and returns the matches."),
        ),
        ("Query the index", Some("Queries the index")),
        ("Lookup a word", Some("Looks up a word")),
        ("Get files and folders", Some("Gets files and folders")),
        ("Fetch a page and extract text.", None),
        ("Use this to list files.", None),
        ("List of files.", None),
        ("Build status for a branch.", None),
    ];
    for (text, expected) in cases {
        assert_eq!(fixed(declarative_fix, text).as_deref(), expected, "{text}");
    }
    assert_eq!(fixed(imperative_fix, "Copies a file").as_deref(), Some("Copy a file"));
    assert_eq!(fixed(imperative_fix, "Reports for a team"), None);
}
