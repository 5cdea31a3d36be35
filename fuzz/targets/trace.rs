//! Any bytes as an agent's output: how the pipe happens to cut them up changes nothing.
#![no_main]

mod roster;

use libfuzzer_sys::fuzz_target;
use skillcue::internals::Replay;

thread_local! {
    static AGENTS: Vec<Replay> =
        Replay::for_all_agents(&roster::roster()).expect("the temporary folder can be written");
}

fuzz_target!(|bytes: &[u8]| {
    AGENTS.with(|agents| {
        for agent in agents {
            for prompt in ["join these", "/merge with $merge"] {
                let whole = agent.read(prompt, [bytes]);
                let in_pieces = agent.read(prompt, bytes.chunks(7));
                assert_eq!(format!("{whole:?}"), format!("{in_pieces:?}"));
            }
        }
    });
});
