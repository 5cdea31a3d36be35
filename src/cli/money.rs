//! The flags that price and cap whatever spends.

use clap::Args;

use crate::engine::Policy;
use crate::provider::{Price, parse_dollars};

#[derive(Args, Clone, Copy, Debug)]
pub struct MoneyArgs {
    /// Spend at most this many US dollars, without asking for confirmation
    #[arg(long, value_name = "USD", value_parser = amount, help_heading = "Spending")]
    pub max_cost: Option<f64>,
    /// Dollars for a million input and output tokens, for a model that skillcue has no price for
    #[arg(long, value_name = "IN,OUT", help_heading = "Spending")]
    price: Option<Price>,
}

impl MoneyArgs {
    /// The default policy, with this cap and price.
    pub fn policy(self) -> Policy {
        Policy { max_cost: self.max_cost, price: self.price, ..Policy::default() }
    }
}

fn amount(text: &str) -> Result<f64, &'static str> {
    parse_dollars(text).ok_or("expected an amount in US dollars, such as 0.50")
}
