//! The cases that `adversarial/generators/currency-mismatch.yaml` asks for.

use adversarial_macros::adversarial_case;
use payments::{Currency, Ledger, Refusal};

#[adversarial_case("deposit/currency/currency-mismatch")]
#[test]
fn yen_are_not_credited_as_euro_cents() {
    let mut ledger = Ledger::default();
    let account = ledger.open(Currency::Eur);

    assert_eq!(
        ledger.deposit(account, 500, Currency::Jpy),
        Err(Refusal::WrongCurrency)
    );
    assert_eq!(ledger.balance(account), Some(0));
}

#[adversarial_case("withdraw/currency/currency-mismatch")]
#[test]
fn a_yen_account_pays_out_no_euros() {
    let mut ledger = Ledger::default();
    let account = ledger.open(Currency::Jpy);
    ledger.deposit(account, 500, Currency::Jpy).unwrap();

    assert_eq!(
        ledger.withdraw(account, 500, Currency::Eur),
        Err(Refusal::WrongCurrency)
    );
    assert_eq!(ledger.balance(account), Some(500));
}
