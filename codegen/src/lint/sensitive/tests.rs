use super::*;

const RANDOM: &str = "k3Jq9ZxT7mWp2RvB8nLc4HdY6sFg1AeU5oXi";

#[test]
fn secrets_are_found_and_masked() {
    let texts = [
        format!("token ghp_{RANDOM}."),
        format!("(sk-ant-api03-{RANDOM})"),
        format!("KEY=sk_{}_{RANDOM}", "live"),
        format!("xox{}-1234-{RANDOM}", "b"),
        format!("AK{}", "IAQ3EGRT5WZ7MNB2KD"),
        format!("Authorization: Bearer {RANDOM}"),
        format!("eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        format!("-----BEGIN RSA {} KEY-----\n{RANDOM}", "PRIVATE"),
        format!("postgres://admin:{}@db.internal/app", &RANDOM[..9]),
        format!("https://api.test/v1?page=2&api_key={RANDOM}"),
        format!("https://hooks.slack.com/services/T0001/B0002/{RANDOM}"),
        format!("\"client_secret\": \"{RANDOM}\""),
    ];
    for text in texts {
        assert!(!secrets(&text).is_empty(), "{text}");
        assert!(
            !masked(&text).contains(&RANDOM[..9]) && !masked(&text).contains("5WZ7"),
            "{}",
            masked(&text)
        );
    }
}

#[test]
fn personal_data_is_found() {
    let card = format!("4539 1488 {} 6467", "0343");
    let texts = [
        "Mail k.osei@mailbox.org.",
        "+49 30 9018 2043",
        "(415) 867-2310",
        "call 212-736-5000",
        &card,
        "/home/kosei/notes",
        "C:\\Users\\kosei\\Desktop",
        "file:///Users/kosei/a",
        "536-22-8741",
    ];
    for text in texts {
        assert!(!personal_data(text).is_empty(), "{text}");
    }
}

#[test]
fn placeholders_and_lookalikes_are_left_alone() {
    let texts = [
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "sk-your-api-key-goes-here-1234",
        "AKIAIOSFODNN7EXAMPLE",
        "token: a1111111111111111112",
        "Bearer <token>",
        "Bearer {{ settings.api_key }}",
        "Bearer authentication-scheme",
        "password: the user's password",
        "postgres://user:password@localhost/db",
        "https://user:${TOKEN}@host/x",
        "api_key=YOUR_API_KEY",
        "sk-learn-model-selection-and-tuning",
        "page_token=CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA",
        "http://localhost:8080/@me",
        "user@example.com",
        "a@b.test",
        "git@github.com:a/b.git",
        "react@18.2.0",
        "icon@2x.png",
        "you@yourcompany.com",
        "+1 555 123 4567",
        "+1-202-555-0143",
        "+1234567890",
        "4242 4242 4242 4242",
        "2026-07-28T10:00:00+01:00",
        "1700000000000",
        "550e8400-e29b-41d4-a716-446655440000",
        "/home/user/project",
        "/Users/{id}",
        "123-45-6789",
        "https://site.test/home/index",
        "192.168.100.200",
        "9007199254740991",
    ];
    for text in texts {
        assert_eq!(masked(text), text);
    }
}

#[test]
fn a_bare_key_is_a_credential_only_on_evidence() {
    let is_one =
        |description, owner| is_a_key_that_grants_access("key", description, [owner].into_iter());
    for description in
        ["Send it in the Authorization header.", "The new API key.", "Authenticates the agent."]
    {
        assert!(is_one(Some(description), "Thing"), "{description}");
    }
    for owner in ["ApiKey", "list_api_keys", "createAccessKey"] {
        assert!(is_one(None, owner), "{owner}");
    }
    let ordinary = [
        ("The label's key.", "Label"),
        ("The key of the project that owns the API key.", "Project"),
        ("The object's key. Reading it needs an API key.", "get_object"),
        ("The public key that authenticates the host.", "AccessKey"),
        ("", "list_keys"),
        ("", "DeployKey"),
    ];
    for (description, owner) in ordinary {
        assert!(!is_one(Some(description), owner), "{description} {owner}");
    }
    assert!(!is_a_key_that_grants_access("sort_key", None, ["list_api_keys"].into_iter()));
}
