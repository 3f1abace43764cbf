//! What the shell's integration tells the core, as `OSC 7770 ; nonce ; serial ; mark`.

#[derive(Debug, PartialEq)]
pub enum Mark {
    /// A prompt starts, so whatever ran before has ended.
    Prompt {
        code: i32,
        cwd: String,
    },
    /// The prompt is drawn, and the line editor is reading.
    Ready,
    /// The editor wants another line of an unfinished command.
    More,
    /// A line was accepted, and is about to run.
    Command,
    /// The editor is submitting the line that will run the offered command.
    Taken,
    /// A remote shell asks for the offered command.
    Want,
    /// A remote shell says what and who it is, and waits for its script.
    Hello {
        shell: String,
        identity: String,
    },
    /// The offered command was not taken.
    Declined,
    /// The offered command's output starts here.
    Begin,
    /// The offered command's output ends here.
    End {
        code: i32,
    },
    Unsupported {
        reason: String,
    },
}

/// Accepts a mark once. The nonce rejects what another shell or a file printed, and the serial a redraw or a replay.
pub struct MarkReader {
    prefix: String,
    serial: u64,
}

impl MarkReader {
    pub fn new(nonce: &str) -> Self {
        Self { prefix: format!("7770;{nonce};"), serial: 0 }
    }

    /// That of the last mark read.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// A mark from the shell's file, as it would have been printed.
    pub fn as_printed(&self, kept: &str) -> String {
        format!("{}{kept}", self.prefix)
    }

    pub fn read(&mut self, osc: &[u8]) -> Option<Mark> {
        let text = String::from_utf8_lossy(osc.strip_prefix(self.prefix.as_bytes())?);
        let (serial, text) = text.split_once(';')?;
        self.serial = serial.parse().ok().filter(|serial| *serial > self.serial)?;
        let (name, rest) = text.split_once(';').unwrap_or((text, ""));
        Some(match name {
            "prompt" => {
                let (code, cwd) = rest.split_once(';')?;
                Mark::Prompt { code: code.parse().ok()?, cwd: cwd.to_owned() }
            }
            "ready" => Mark::Ready,
            "more" => Mark::More,
            "command" => Mark::Command,
            "taken" => Mark::Taken,
            "want" => Mark::Want,
            "hello" => {
                let (shell, identity) = rest.split_once(';')?;
                Mark::Hello { shell: shell.to_owned(), identity: identity.to_owned() }
            }
            "declined" => Mark::Declined,
            "begin" => Mark::Begin,
            "end" => Mark::End { code: rest.parse().ok()? },
            "unsupported" => Mark::Unsupported { reason: rest.to_owned() },
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forged_and_replayed_marks_are_ignored() {
        let mut reader = MarkReader::new("abc");
        assert_eq!(reader.read(b"7770;abc;1;prompt;2;/a;b"), Some(Mark::Prompt { code: 2, cwd: "/a;b".into() }));
        assert_eq!(reader.read(b"7770;abc;2;end;0"), Some(Mark::End { code: 0 }));
        for osc in ["7770;abc;2;end;0", "7770;abc;1;ready", "7770;xyz;9;end;0", "7770;;9;end;0", "133;D;0"] {
            assert_eq!(reader.read(osc.as_bytes()), None, "{osc}");
        }
    }
}
