pub struct Till { cents: i32, name: String }

fn add(till: &mut Till, coins: &Vec<i32>) -> i32 {
    till.cents += coins.len() as i32;
    till.cents
}

#[no_mangle]
pub extern "C" fn count() -> i32 {
    let mut till = Till { cents: 1, name: "héllo".into() };
    let coins: Vec<i32> = (0..30).collect();
    add(&mut till, &coins) + till.name.len() as i32
}
