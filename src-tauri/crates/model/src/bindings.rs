//! Writes the command table and its types as TypeScript.

use std::collections::BTreeMap;

use serde_json::json;
use ts_rs::{Config, TS, TypeVisitor};

use crate::api::*;
use crate::{Canvas, Error, Event, NodeId, PAIRS, Pair, command_table};

/// Collects the declaration of a type and of everything that it mentions.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

/// The contents of `ui/src/ipc/generated.ts`.
pub fn typescript() -> String {
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    let mut commands = String::new();
    macro_rules! describe {
        ($($(#[doc = $doc:literal])* $name:ident($body:ty) -> $result:ty;)*) => {$(
            types.visit::<$body>();
            types.visit::<$result>();
            let (body, result) = (<$body>::name(&types.config), <$result>::name(&types.config));
            commands += &format!("  {}: {{ body: {body}; result: {result} }};\n", stringify!($name));
        )*};
    }
    command_table!(describe);
    types.visit::<Error>();
    types.visit::<Event>();
    types.visit::<Pair>();
    types.visit::<RecentWorkspace>();

    let declarations = types.by_name.into_values().collect::<Vec<_>>().join("\n");
    let pairs: String = PAIRS.iter().map(|pair| format!("  {},\n", json!(pair))).collect();
    let text = format!(
        "// Generated from the command table by `make bindings`. Do not edit.\n\n\
         export interface Commands {{\n{commands}}}\n\n\
         /** Below this zoom, nodes are drawn as cards. */\nexport const CARD_ZOOM = {CARD_ZOOM};\n\n\
         export const PAIRS: readonly Pair[] = [\n{pairs}];\n\n{declarations}"
    );
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
