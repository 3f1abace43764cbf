//! What an agent's own interface tells its terminal, and how to read one that says little.

/// What a program says that it is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Working,
    /// It asks the human something.
    Blocked,
    /// Idle, after a turn that ended in an error.
    Failed,
}

/// What differs from one program to the next. OSC 7501 is read for all of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    /// Reads the window title of a program that has no other way to say.
    pub title: Option<fn(&str) -> Option<Activity>>,
    /// For one that puts an interrupted prompt back in its composer: whether these lines show an empty one.
    pub shows_empty_composer: Option<fn(&[String]) -> bool>,
    /// Whether pasted text can be expected on the screen. If it does not come, a dialog has the keys.
    pub shows_pastes: bool,
}

impl Habits {
    pub const USUAL: Self = Self { title: None, shows_empty_composer: None, shows_pastes: true };
}
