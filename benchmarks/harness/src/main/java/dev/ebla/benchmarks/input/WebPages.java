package dev.ebla.benchmarks.input;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * Generated HTML, as a crawler would store it. A host's pages are adjacent and share a template,
 * and each later version of a page has a new date and one paragraph rewritten.
 */
public final class WebPages {
  public static final int VERSIONS = 3;

  private static final int PAGES_PER_HOST = 100;

  private final SplittableRandom random = new SplittableRandom(5);
  private final Zipf words = new Zipf(30_000, i -> Zipf.word(random, 2, 9));

  /** Versions are newest first. */
  public record Page(String key, List<String> versions) {}

  private WebPages() {}

  /** In key order. */
  public static List<Page> generate(int count) {
    WebPages web = new WebPages();
    List<Page> pages = new ArrayList<>();
    for (int host = 0; pages.size() < count; host++) {
      String header = web.links("nav", 60);
      String footer = web.links("footer", 30);
      for (int page = 0; page < PAGES_PER_HOST && pages.size() < count; page++) {
        String key = String.format(Locale.ROOT, "org.example.h%06d/%04d.html", host, page);
        pages.add(new Page(key, web.versions(header, footer)));
      }
    }
    return pages;
  }

  private List<String> versions(String header, String footer) {
    String title = text(6);
    List<String> paragraphs = new ArrayList<>();
    for (int i = random.nextInt(4, 24); i > 0; i--) {
      paragraphs.add(paragraph());
    }
    List<String> versions = new ArrayList<>();
    while (versions.size() < VERSIONS) {
      versions.add(
          "<!DOCTYPE html>\n<html><head><title>%s</title></head><body>\n%s<main>\n%s</main>\n<time>%s</time>\n%s</body></html>\n"
              .formatted(title, header, String.join("", paragraphs), random.nextLong(), footer));
      paragraphs.set(random.nextInt(paragraphs.size()), paragraph());
    }
    return versions;
  }

  private String links(String element, int count) {
    StringBuilder html = new StringBuilder("<" + element + "><ul>\n");
    for (int i = 0; i < count; i++) {
      html.append(
          "<li class=\"%s-item\"><a href=\"/%s/%s\" title=\"%s\">%s</a></li>\n"
              .formatted(element, text(1), text(1), text(4), text(2)));
    }
    return html.append("</ul></").append(element).append(">\n").toString();
  }

  private String paragraph() {
    return "<p>" + text(random.nextInt(20, 120)) + ".</p>\n";
  }

  private String text(int count) {
    List<String> drawn = new ArrayList<>();
    while (drawn.size() < count) {
      drawn.add(words.draw(random));
    }
    return String.join(" ", drawn);
  }
}
