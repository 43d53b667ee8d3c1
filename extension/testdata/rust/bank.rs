struct Account {
    open: bool,
    owner: String,
    history: Vec<i32>,
    limit: Option<u16>,
}

#[inline(never)]
fn balance(account: &Account, fee: i32) -> i32 {
    let sum: i32 = account.history.iter().sum();
    let extra = account.owner.len() as i32 + account.open as i32; // adds up
    sum - fee + extra + account.limit.unwrap_or(0) as i32
}

#[no_mangle]
pub extern "C" fn run(rounds: i32) -> i32 {
    let account = Account { open: true, owner: "Zoë".to_string(), history: vec![5, -2, 9], limit: Some(201) };
    balance(&account, rounds)
}
