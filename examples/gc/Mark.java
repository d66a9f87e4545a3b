/**
 * Keeps a tree alive while it makes garbage, so that every cycle of a concurrent
 * collector has the same marking to do.
 *
 * <pre>java -XX:+UseShenandoahGC -Xmx128m Mark [depth]</pre>
 */
public class Mark {
    record Node(Node left, Node right) {}

    static Object garbage;

    static Node tree(int depth) {
        return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1));
    }

    static int size(Node node) {
        return node == null ? 0 : 1 + size(node.left) + size(node.right);
    }

    public static void main(String[] args) {
        Node live = tree(args.length > 0 ? Integer.parseInt(args[0]) : 18);
        for (int i = 0; i < 500_000; i++) {
            garbage = new byte[1000];
        }
        System.out.println(size(live));
    }
}
