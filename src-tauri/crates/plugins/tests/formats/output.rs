//! What a plugin's output becomes.

use patchbay_model::Code;
use patchbay_model::api::PluginHost::{self, Argos, Crossbar, Xbar};
use patchbay_plugins::output::{MAX_DEPTH, MAX_ITEMS, find_action, number_in, parse};
use serde_json::{Value, json};

/// The signature of a PNG, in base64.
const PNG: &str = "iVBORw0KGgo=";

fn without_actions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(without_actions),
        Value::Object(object) => {
            object.remove("action");
            object.values_mut().for_each(without_actions);
        }
        _ => {}
    }
}

fn read(printed: impl AsRef<[u8]>, host: Option<PluginHost>) -> Value {
    let mut output = json!(parse(printed.as_ref(), host).expect("the output is readable"));
    without_actions(&mut output);
    output
}

fn menu(lines: &str, host: Option<PluginHost>) -> Value {
    read(format!("Title\n---\n{lines}"), host)["menu"].take()
}

fn item(line: &str, host: Option<PluginHost>) -> Value {
    menu(line, host)[0].take()
}

#[test]
fn titles_come_before_the_first_rule_and_dashes_nest_the_rest() {
    let printed = "One\nTwo\n---\nA\n--B\n-----\n--C\n----D\n-------\n---5\n---\nE";
    let separator = json!({"separator": true});
    assert_eq!(
        read(printed, None),
        json!({
            "titles": [{"text": "One"}, {"text": "Two"}],
            "menu": [
                {"text": "A", "submenu": [
                    {"text": "B"}, separator, {"text": "C", "submenu": [{"text": "D"}, separator]}, {"text": "-5"},
                ]},
                separator,
                {"text": "E"},
            ],
        })
    );
    assert_eq!(read("-- idle --\n", None), json!({"titles": [{"text": "-- idle --"}], "menu": []}));
    assert_eq!(read("", None), json!({"titles": [], "menu": []}));
    assert_eq!(menu("A\n----\nB", Some(Argos)), json!([{"text": "A"}, separator, {"text": "B"}]));
}

#[test]
fn a_line_that_skips_a_level_goes_under_the_nearest_item() {
    assert_eq!(
        menu("--A\n--B\nC\n------D\n------E\n--F\n---\n--G", None),
        json!([
            {"text": "A"}, {"text": "B"}, {"text": "C", "submenu": [{"text": "D"}, {"text": "E"}, {"text": "F"}]},
            {"separator": true}, {"text": "G"},
        ])
    );
}

#[test]
fn each_parameter_sets_its_field() {
    for (parameters, mut expected) in [
        ("color=red", json!({"color": "red"})),
        ("font='Fira Code' size=13.5", json!({"font": "Fira Code", "size": 13.5})),
        ("href=https://example.com/?a=1&b='2'#c", json!({"href": "https://example.com/?a=1&b='2'#c"})),
        ("href=JavaScript:alert(1)", json!({})),
        ("shell=ls param1=-l terminal=true", json!({"command": {"program": "ls", "args": ["-l"], "terminal": true}})),
        ("bash=ls", json!({"command": {"program": "ls", "args": [], "terminal": false}})),
        ("refresh=true", json!({"refresh": true})),
        ("refresh=false", json!({})),
        ("disabled=true", json!({"disabled": true})),
        ("key=CmdOrCtrl+k", json!({"key": "CmdOrCtrl+k"})),
        ("iconName=folder-symbolic", json!({"icon_name": "folder-symbolic"})),
        ("trayIcon=battery", json!({"icon_name": "battery"})),
        ("tooltip='More of it'", json!({"tooltip": "More of it"})),
        ("eval='Main.notify(1)'", json!({})),
        ("sparkle='a color=red' size=big length=-1 stray", json!({})),
        ("  COLOR = red  |  size=9| refresh=True  ", json!({"color": "red", "size": 9.0, "refresh": true})),
    ] {
        expected["text"] = json!("A");
        assert_eq!(item(&format!("A | {parameters}"), None), expected, "{parameters}");
    }
}

#[test]
fn only_a_colour_passes_as_one() {
    for (written, host, color) in [
        ("RebeccaPurple", None, Some("RebeccaPurple")),
        ("#f00", None, Some("#f00")),
        ("#f008", Some(Argos), Some("#f008")),
        ("FF8800", None, Some("#FF8800")),
        ("#11223380", Some(Xbar), Some("#11223380")),
        ("#80112233", Some(Crossbar), Some("#11223380")),
        ("#12345", None, None),
        ("reddish", None, None),
        ("'red;background:url(x)'", None, None),
    ] {
        assert_eq!(item(&format!("A | color={written}"), host)["color"], json!(color), "{written}");
    }
}

#[test]
fn arguments_are_quoted_as_their_host_does() {
    for (parameters, host, args) in [
        (r#"param1="a | b" param2='c "d"' | param3=" ""#, None, json!(["a | b", "c \"d\"", " "])),
        (r#"param1="a | b" param2=" ""#, Some(Argos), json!(["a | b", " "])),
        (r#"param1="a \"b\"" param2="C:\logs\" param3="x""#, None, json!(["a \"b\"", "C:\\logs\\", "x"])),
        (r#"param1="a\" param2=it's"#, Some(Xbar), json!(["a\\", "it's"])),
        (r#"param1="a\\b\"" param2=c d"#, Some(Crossbar), json!(["a\\b\"", "c d"])),
        (r"param1='it'\''s'", None, json!(["it's"])),
        (r"param1=a\ b param2='it'\''s'", Some(Argos), json!(["a b", "it's"])),
        ("param1= param2=b=c", None, json!(["", "b=c"])),
        ("param3=c param1=a", Some(Xbar), json!(["a", "", "c"])),
        ("param3=c param1=a", Some(Argos), json!(["a"])),
        ("param1='left open", Some(Argos), json!(["left open"])),
    ] {
        assert_eq!(item(&format!("A | bash=run {parameters}"), host)["command"]["args"], args, "{parameters}");
    }
    let numbered: String = (1..=12).map(|number| format!(" param{number}={number}")).collect();
    assert_eq!(item(&format!("A | bash=run{numbered}"), None)["command"]["args"][9], "10");
    let unquoted = item("A | bash=ls --color=auto 'a b' refresh=true", None);
    assert_eq!(unquoted["command"]["program"], "ls --color=auto 'a b'");
}

#[test]
fn only_argos_opens_a_terminal_unasked() {
    for (host, terminal) in [(None, false), (Some(Xbar), false), (Some(Crossbar), false), (Some(Argos), true)] {
        assert_eq!(item("A | bash=top", host)["command"]["terminal"], terminal);
        assert_eq!(item(&format!("A | bash=top terminal={}", !terminal), host)["command"]["terminal"], !terminal);
    }
}

#[test]
fn dropdown_hides_a_line_with_its_submenu_but_not_a_title() {
    assert_eq!(
        read("T | dropdown=false\n---\nA\nB | dropdown=false\n--C\n-----\nD\n--E", None),
        json!({"titles": [{"text": "T"}], "menu": [{"text": "A"}, {"text": "D", "submenu": [{"text": "E"}]}]})
    );
}

#[test]
fn an_alternate_belongs_to_the_item_before_it_at_its_level() {
    assert_eq!(
        menu("First | alternate=true\nA\n--B\n--b | alternate=true\na | alternate=true\n--C", None),
        json!([
            {"text": "First"},
            {
                "text": "A",
                "submenu": [{"text": "B", "alternate": {"text": "b"}}],
                "alternate": {"text": "a", "submenu": [{"text": "C"}]},
            },
        ])
    );
}

#[test]
fn length_trim_emojize_and_unescape_change_the_text() {
    assert_eq!(item("héllo world | length=5", None), json!({"text": "héll…", "tooltip": "héllo world"}));
    for (line, host, text) in [
        ("héllo | length=5", None, "héllo"),
        ("  a  b  ", None, "a  b"),
        ("  --a | trim=false", None, "  --a "),
        (":rocket: :+1: :no_such: 1:100:5", None, "🚀 👍 :no_such: 1:100:5"),
        (":rocket: | emojize=false", None, ":rocket:"),
        (r"a\nb\303\251\\", Some(Argos), "a\nbé\\"),
        (r"a\nb | unescape=false", Some(Argos), r"a\nb"),
        (r"C:\new", None, r"C:\new"),
        (r"a\tb | unescape=true", None, "a\tb"),
    ] {
        assert_eq!(item(line, host), json!({"text": text}), "{line}");
    }
}

#[test]
fn an_image_is_checked_and_may_be_a_whole_title() {
    assert_eq!(
        read(format!("| image={PNG} imageWidth=16 imageHeight=12"), None)["titles"],
        json!([{"text": "", "image": {"data": PNG, "mime": "image/png", "template": false, "width": 16, "height": 12}}])
    );
    assert_eq!(
        item(&format!("A | templateImage={}", PNG.trim_end_matches('=')), None)["image"],
        json!({"data": PNG, "mime": "image/png", "template": true})
    );
    assert_eq!(item("A | image=aGVsbG8= templateImage=???", None), json!({"text": "A"}));
}

#[test]
fn ansi_styling_becomes_spans_and_other_sequences_vanish() {
    assert_eq!(
        item("\x1b[1;31m a\x1b[22;48;5;196mb\x1b[0;4;38;2;1;2;3mc\x1b[m\x1b[2K\x1b]0;title\x07d\x07", None),
        json!({"text": "abcd", "spans": [
            {"text": "a", "color": "red", "styles": ["bold"]},
            {"text": "b", "color": "red", "background": "#ff0000"},
            {"text": "c", "color": "#010203", "styles": ["underline"]},
            {"text": "d"},
        ]})
    );
    assert_eq!(item("\x1b[31ma | ansi=false", None), json!({"text": "[31ma"}));
    assert_eq!(
        item("ab\x1b[92mcdef | length=4", None),
        json!({"text": "abc…", "tooltip": "abcdef", "spans": [{"text": "ab"}, {"text": "c…", "color": "green"}]})
    );
}

#[test]
fn markup_is_read_for_argos_or_when_asked_for() {
    let line = "<b>a <span color='#0f0' font_family='monospace'>&lt;b&gt;</span></b> & c";
    let styled = json!({"text": "a <b> & c", "spans": [
        {"text": "a ", "styles": ["bold"]},
        {"text": "<b>", "color": "#0f0", "styles": ["bold", "monospace"]},
        {"text": " & c"},
    ]});
    assert_eq!(item(line, Some(Argos)), styled);
    assert_eq!(item(&format!("{line} | useMarkup=true"), None), styled);
    assert_eq!(item(line, None), json!({"text": line}));
    assert_eq!(item(&format!("{line} | useMarkup=false"), Some(Argos)), json!({"text": line}));
    for plain in ["a < b", "<none>", "<b>open", "<img src='x'/>"] {
        assert_eq!(item(plain, Some(Argos)), json!({"text": plain}));
    }
}

#[test]
fn line_ends_encodings_and_stray_spaces_change_nothing() {
    for clean in ["é | color=red\n---\nA\n--B | href=https://example.com\n", "{\"text\": \"é\",\n\"menu\": []}\n"] {
        let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect();
        for variant in [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace('\n', " \t\n\n  ").into_bytes(),
            format!("\u{feff}{clean}").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(read(&variant, None), read(clean, None), "{}", variant.escape_ascii());
        }
    }
    assert_eq!(read(b"caf\xe9", None)["titles"][0]["text"], "caf\u{fffd}");
}

#[test]
fn crossbars_json_gives_the_same_items() {
    let printed = json!({
        "icon": "🔋", "text": 80, "color": "#FF00AA00", "tray_tooltip": "Battery", "unknown": [1],
        "menu": [
            {"text": "Docs", "href": "https://example.com", "color": "blue", "separator": false},
            {"separator": true, "text": "ignored"},
            {"text": "More | less", "submenu": [{"text": "Run", "bash": "echo 'a b'", "refresh": true}]},
        ],
    });
    assert_eq!(
        read(printed.to_string(), None),
        json!({
            "titles": [{"text": "80", "icon": "🔋", "color": "#00AA00FF", "tooltip": "Battery"}],
            "menu": [
                {"text": "Docs", "href": "https://example.com", "color": "blue"},
                {"separator": true},
                {"text": "More | less", "submenu": [
                    {"text": "Run", "command": {"program": "echo 'a b'", "args": [], "terminal": false}, "refresh": true},
                ]},
            ],
        })
    );
    assert_eq!(read("{3}", None)["titles"], json!([{"text": "{3}"}]));
}

#[test]
fn what_cannot_be_shown_is_refused_with_its_cause() {
    let nested = |depth| (0..=depth).fold("T\n---".to_owned(), |all, level| format!("{all}\n{}A", "--".repeat(level)));
    let nested_json = (0..=MAX_DEPTH + 1).fold(json!({}), |inner, _| json!({"submenu": [inner]}));
    assert!(parse(nested(MAX_DEPTH).as_bytes(), None).is_ok());
    for (printed, code, message) in [
        (nested(MAX_DEPTH + 1), Code::TooLarge, "Line 20 of the output: Submenus are nested more than 16 deep."),
        (json!({"menu": [nested_json]}).to_string(), Code::TooLarge, "Submenus are nested more than 16 deep."),
        ("A\n".repeat(MAX_ITEMS + 1), Code::TooLarge, "more than 10000 items"),
        ("A | bash=x param4000000000=y".to_owned(), Code::Invalid, "the last is param100"),
        ("{\"text\": \"a\",\n}".to_owned(), Code::Invalid, "not valid JSON: trailing comma at line 2"),
        (r#"{"menu": "a"}"#.to_owned(), Code::Invalid, "\"menu\" is not a list"),
    ] {
        let error = parse(printed.as_bytes(), None).unwrap_err();
        assert!(error.code == code && error.message.contains(message), "{error:?}");
    }
}

#[test]
fn an_action_names_what_a_click_does_wherever_the_item_is() {
    let action = |line: &str| parse(line.as_bytes(), None).unwrap().titles.remove(0).action;
    let restart = action("Old text | bash=restart param1=web").unwrap();
    assert_ne!(action("Old text | bash=restart param1=db").unwrap(), restart);
    assert_eq!((action("A | color=red"), action("A | refresh=true disabled=true")), (None, None));

    let output = parse(b"T\n---\nA\n--B\n--New text | alternate=true bash=restart param1=web", None).unwrap();
    assert_eq!(find_action(&output, &restart).unwrap().text, "New text");
    assert_eq!(find_action(&output, "other"), None);
}

#[test]
fn a_titles_number_is_its_first_quantity() {
    for (title, number) in [
        ("CPU 42.5%", Some(42.5)),
        ("🌡-3°C", Some(-3.0)),
        ("$1,234.50", Some(1234.5)),
        ("1.234,5 €", Some(1234.5)),
        ("12,5 %", Some(12.5)),
        ("1,234,567 rows", Some(1_234_567.0)),
        ("eth0: 12MB", Some(12.0)),
        ("web-1 3/4.", Some(3.0)),
        ("内存8G", Some(8.0)),
        ("12:30 2030-01-31 01/02/2030 10.0.0.1 v1.2", None),
        ("idle", None),
    ] {
        assert_eq!(number_in(title), number, "{title}");
    }
}
