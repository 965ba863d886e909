//! The benchmark's server: `search`, and 49 tools that give it a realistic size.

use toolcharter_runtime as rt;

rt::include_spec!();

struct Server;

/// Expands to the methods that an author would write out.
macro_rules! record_tools {
    ($($name:ident $input:ident,)*) => {$(
        async fn $name(
            &self,
            _cx: &rt::ReadContext,
            input: spec::$input,
        ) -> Result<Vec<rt::Content>, rt::Refusal> {
            Ok(vec![rt::Content::text(format!("{input:?}"))])
        }
    )*};
}

impl spec::Handlers for Server {
    async fn search(
        &self,
        _cx: &rt::ReadContext,
        input: spec::SearchInput,
    ) -> Result<spec::SearchOutput, rt::Refusal> {
        let mode = match input.mode {
            spec::SearchInputMode::Fast => spec::SearchOutputMode::Fast,
            spec::SearchInputMode::Balanced => spec::SearchOutputMode::Balanced,
            spec::SearchInputMode::Thorough => spec::SearchOutputMode::Thorough,
        };
        Ok(spec::SearchOutput { query: input.query, count: input.limit, mode })
    }

    record_tools! {
        get_record_1 GetRecord1Input, get_record_2 GetRecord2Input, get_record_3 GetRecord3Input,
        get_record_4 GetRecord4Input, get_record_5 GetRecord5Input, get_record_6 GetRecord6Input,
        get_record_7 GetRecord7Input, get_record_8 GetRecord8Input, get_record_9 GetRecord9Input,
        get_record_10 GetRecord10Input, get_record_11 GetRecord11Input, get_record_12 GetRecord12Input,
        get_record_13 GetRecord13Input, get_record_14 GetRecord14Input, get_record_15 GetRecord15Input,
        get_record_16 GetRecord16Input, get_record_17 GetRecord17Input, get_record_18 GetRecord18Input,
        get_record_19 GetRecord19Input, get_record_20 GetRecord20Input, get_record_21 GetRecord21Input,
        get_record_22 GetRecord22Input, get_record_23 GetRecord23Input, get_record_24 GetRecord24Input,
        get_record_25 GetRecord25Input, get_record_26 GetRecord26Input, get_record_27 GetRecord27Input,
        get_record_28 GetRecord28Input, get_record_29 GetRecord29Input, get_record_30 GetRecord30Input,
        get_record_31 GetRecord31Input, get_record_32 GetRecord32Input, get_record_33 GetRecord33Input,
        get_record_34 GetRecord34Input, get_record_35 GetRecord35Input, get_record_36 GetRecord36Input,
        get_record_37 GetRecord37Input, get_record_38 GetRecord38Input, get_record_39 GetRecord39Input,
        get_record_40 GetRecord40Input, get_record_41 GetRecord41Input, get_record_42 GetRecord42Input,
        get_record_43 GetRecord43Input, get_record_44 GetRecord44Input, get_record_45 GetRecord45Input,
        get_record_46 GetRecord46Input, get_record_47 GetRecord47Input, get_record_48 GetRecord48Input,
        get_record_49 GetRecord49Input,
    }
}

fn main() -> std::process::ExitCode {
    spec::run(async |_settings| Ok(Server))
}
