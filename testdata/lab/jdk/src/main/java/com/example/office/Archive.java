package com.example.office;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** Data for the benchmark: about ten objects a letter, some of which point at people all over the heap. */
final class Archive {
  private static final int LETTERS_PER_PERSON = 8;

  private final Map<Long, Letter> byNumber = new ConcurrentHashMap<>();
  private final List<Person> people = new ArrayList<>();
  private final Random random = new Random(1);

  private static final class Person {
    String name;
    Letter latest;
  }

  private static final class Letter {
    final List<Page> pages = new ArrayList<>(2);
    final Instant received = Instant.now();
    String subject;
    Person sender;
  }

  private static final class Page {
    Letter letter;
    int words;
  }

  void fileLetter() {
    long number = byNumber.size();
    if (number % LETTERS_PER_PERSON == 0) {
      Person person = new Person();
      person.name = "Correspondent " + people.size();
      people.add(person);
    }
    Letter letter = new Letter();
    letter.subject = "Re: " + number;
    letter.sender = people.get(random.nextInt(people.size()));
    letter.sender.latest = letter;
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      Page page = new Page();
      page.letter = letter;
      page.words = random.nextInt(400);
      letter.pages.add(page);
    }
    byNumber.put(number, letter);
  }
}
