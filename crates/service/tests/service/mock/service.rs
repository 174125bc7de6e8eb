//! A service that behaves as badly as each path asks. The tests build it with no dependencies.

use std::io::{BufRead, BufReader, Read, Result, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, exit};
use std::time::Duration;
use std::{env, fs, thread};

fn main() {
    let argument = env::args().nth(1).unwrap();
    if argument == "sleep" {
        thread::sleep(Duration::from_secs(120));
        return;
    }
    let listener = TcpListener::bind(format!("127.0.0.1:{argument}")).unwrap();
    for stream in listener.incoming() {
        thread::spawn(|| serve(stream?));
    }
}

fn serve(mut stream: TcpStream) -> Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if reader.read_line(&mut head)? == 0 {
                return Ok(());
            }
        }
        let target = head.split(' ').nth(1).unwrap();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let body = match path {
            "/pid" => std::process::id().to_string(),
            "/dir" => env::current_dir()?.display().to_string(),
            "/env" => env::vars()
                .map(|(name, value)| format!("{name}={value}\n"))
                .collect(),
            "/file" => fs::read_to_string(query)?,
            "/peer" => stream.peer_addr()?.to_string(),
            "/count" => {
                let length = head
                    .lines()
                    .find_map(|line| line.strip_prefix("content-length: "));
                let mut body = (&mut reader).take(length.unwrap().parse().unwrap());
                body.read_to_end(&mut Vec::new())?.to_string()
            }
            "/log" => {
                println!("\x1b[32mout\x1b[0m");
                eprintln!("err");
                String::new()
            }
            "/orphan" => {
                let mut shell = Command::new("sh");
                let line = format!("{query} \"$0\" sleep >/dev/null 2>&1 & echo $!");
                shell.args(["-c", &line]).arg(env::current_exe()?);
                String::from_utf8_lossy(&shell.output()?.stdout)
                    .trim()
                    .into()
            }
            "/call-out" => {
                let proxy = env::var("https_proxy").unwrap().replace("http://", "");
                TcpStream::connect(proxy)?.read(&mut [0])?.to_string()
            }
            "/panic" => panic!("on purpose"),
            "/die" => exit(3),
            "/hang" => return hang(),
            "/hog" => {
                let _memory = std::hint::black_box(vec![1_u8; 200 << 20]);
                return hang();
            }
            "/refuse" => {
                stream.write_all(b"HTTP/1.1 413 No\r\ncontent-length: 3\r\n\r\nbig")?;
                return if query == "hang" { hang() } else { Ok(()) };
            }
            "/redirect" => {
                let head = "HTTP/1.1 302 Go\r\nlocation: /die\r\ncontent-length: 0\r\n\r\n";
                return stream.write_all(head.as_bytes());
            }
            "/upgrade" => {
                stream.write_all(b"HTTP/1.1 101 Go\r\nupgrade: websocket\r\n\r\n")?;
                return hang();
            }
            "/events" => {
                stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n")?;
                return hang();
            }
            "/endless" => {
                stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
                loop {
                    stream.write_all("é".as_bytes())?;
                    thread::sleep(Duration::from_millis(query.parse().unwrap_or(0)));
                }
            }
            _ => head.clone(),
        };
        let answer = format!(
            "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(answer.as_bytes())?;
    }
}

fn hang() -> Result<()> {
    thread::sleep(Duration::from_secs(120));
    Ok(())
}
