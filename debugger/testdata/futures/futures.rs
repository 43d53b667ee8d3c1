use std::future::Future;
use std::hint::black_box;
use std::pin::{pin, Pin};
use std::task::{Context, Poll, Waker};

/// Is pending a number of times.
struct Later(u32);

impl Future for Later {
    type Output = ();
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if self.0 == 0 {
            return Poll::Ready(());
        }
        self.0 -= 1;
        Poll::Pending
    }
}

async fn inner(id: u32) -> u32 {
    Later(2).await; // @inner-await
    black_box(id) // @inner-result
} // @inner-end

async fn job(id: u32) -> u32 {
    let mut sum = id * 100; // @sum
    Later(3).await; // @await
    sum += inner(id).await; // @nested
    for _ in 0..2 {
        Later(1).await; // @looped
    }
    black_box(sum) // @result
}

#[no_mangle]
pub extern "C" fn run() -> u32 {
    let mut context = Context::from_waker(Waker::noop());
    let (mut one, mut two) = (pin!(job(1)), pin!(job(2)));
    loop {
        let polled = (one.as_mut().poll(&mut context), two.as_mut().poll(&mut context));
        if let (Poll::Ready(a), Poll::Ready(b)) = polled {
            return a + b;
        }
    }
}
