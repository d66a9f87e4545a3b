/** Looks pictures up in a cache whose empty slots are null, and falls back on a blank one. */
public class Avatars {
    static final class Slot extends java.lang.ref.WeakReference<String> {
        Slot(String picture) {
            super(picture);
        }
    }

    static String picture(Slot[] cache, int user) {
        try {
            return cache[user % cache.length].get();
        } catch (NullPointerException empty) {
            return "blank";
        }
    }

    public static void main(String[] args) {
        Slot[] cache = {new Slot("heron"), new Slot("otter"), null, new Slot("lynx")};
        int letters = 0;
        for (int user = 0; user < 600; user++) {
            letters += picture(cache, user).length();
        }
        System.out.println("letters " + letters);
    }
}
