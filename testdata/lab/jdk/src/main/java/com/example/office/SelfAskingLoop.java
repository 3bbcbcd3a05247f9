package com.example.office;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import lab.Lab;
import lab.Truth;

/** A home-made loop asks itself a question and waits for the answer. Each caller then waits on a future of its own. */
public final class SelfAskingLoop {
  private final BlockingQueue<Question> questions = new LinkedBlockingQueue<>();
  private final Archive archive = new Archive();

  private static final class Question {
    final CompletableFuture<String> answer = new CompletableFuture<>();
    Lab.Work research;
  }

  private String ask(Lab.Work research) throws Exception {
    Question question = new Question();
    question.research = research;
    questions.put(question);
    return question.answer.get();
  }

  private void serve() throws Exception {
    while (true) {
      Question question = questions.take();
      question.research.run();
      question.answer.complete("filed");
    }
  }

  public static void main(String[] args) throws InterruptedException {
    SelfAskingLoop desk = new SelfAskingLoop();
    for (int left = Lab.number("letters", 100); left > 0; left--) {
      desk.archive.fileLetter();
    }
    CountDownLatch researching = new CountDownLatch(1);
    Thread clerk = Lab.start("clerk", desk::serve);
    Thread first = Lab.start("caller-0", () -> desk.ask(() -> {
      researching.countDown();
      desk.ask(desk.archive::fileLetter);
    }));
    researching.await();
    Thread[] callers = Lab.start("caller", Lab.number("callers", 3), () -> desk.ask(desk.archive::fileLetter));
    Lab.awaitParked(clerk, first);
    Lab.awaitParked(callers);
    Truth.verdict("deadlock", "The clerk waits for an answer that only the clerk gives.").cause("deadlock", clerk).likely();
  }
}
