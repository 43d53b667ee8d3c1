use std::{future::Future, hint::black_box, pin::{Pin, pin}, task::{Context, Poll, Waker}};

struct Yield(bool);

impl Future for Yield {
    type Output = ();
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if std::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

async fn job(start: u32, mut rounds: u32) -> u32 {
    let early = start + 100;
    let mut kept = early * 2;
    black_box(0); // before
    while rounds > 0 {
        let passing = kept + 1;
        kept += passing;
        Yield(false).await;
        let fresh = kept + 5;
        rounds -= black_box(1); // resumed
        black_box(fresh);
    }
    kept
}

fn soil_the_stack() { black_box([0x7777u32; 200]); }

#[no_mangle]
pub extern "C" fn run() {
    let mut future = pin!(async {
        let lost = black_box(3u32);
        let result = job(lost + 2, 2).await;
        black_box(result) // block
    });
    while future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        soil_the_stack();
    }
}
